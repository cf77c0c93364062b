// A profiler to preload: LD_PRELOAD=libwavemeter_tool.so ./program. It reports on stderr or, with
// WAVEMETER_SUMMARY=PREFIX, saves a summary per process and GPU model, to be merged.

#include <wavemeter/ext/rocprofiler.hpp>
#include <wavemeter/write/output_file.hpp>

#include <iterator>
#include <sstream>
namespace wm = wavemeter;

static void finish(const wm::summary& found) {
  static int saved = 0;
  if (const char* prefix = std::getenv("WAVEMETER_SUMMARY")) {
    wm::write_output_file(fmt::format("{}{}-{}.summary", prefix, getpid(), saved++), found.serialize());
  } else {
    fmt::print(stderr, "{}\n{}", wm::to_report(found, wm::grouping::kernel), wm::advise(found));
  }
}

extern "C" auto* rocprofiler_configure(uint32_t, const char*, uint32_t, rocprofiler_client_id_t* id) {
  std::istringstream words{std::getenv("WAVEMETER_BLOCKS") ? std::getenv("WAVEMETER_BLOCKS") : "2"};
  std::vector<std::string> blocks{std::istream_iterator<std::string>{words}, {}};
  blocks.emplace_back("advice");
  return wm::rocprofiler::tool(id, {.blocks = blocks, .on_finish = finish});
}
