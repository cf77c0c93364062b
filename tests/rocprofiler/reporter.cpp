// Prints a CSV report by kernel and the advice as JSON, with a blank line between:
//   reporter merge SUMMARY...
//   reporter measure|channels PROFILE BLOCK...    replays the profile on the fake SDK

#include "replayed.hpp"

#include <fake_gpus.hpp>

#include <wavemeter/ext/rocprofiler.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/json.hpp>

#include <fstream>
#include <iterator>

WAVEMETER_ENABLE_MEASURE;

int main(int argc, char** argv) {
  namespace wm = wavemeter;
  const std::string mode = argv[1];
  wm::summary found;
  for (int i = 2; mode == "merge" && i < argc; ++i) {
    std::ifstream file{argv[i], std::ios::binary};
    found.merge(wm::summary::deserialize(std::string{std::istreambuf_iterator<char>{file}, {}}));
  }
  if (mode != "merge") {
    const std::vector<fake_sdk::launch> launches = test::replayed(argv[2], mode == "channels");
    bool has_started = false;
    found = wm::rocprofiler::measure_panels({argv + 3, argv + argc}, [&] {
      // As HIP does, at its first call.
      if (!std::exchange(has_started, true)) fake_sdk::start({fake_sdk::mi300x(), fake_sdk::mi300x()});
      for (const fake_sdk::launch& each : launches) fake_sdk::run(each);
    });
  }
  for (const std::string& warning : found.warnings()) fmt::print(stderr, "{}\n", warning);
  fmt::print("{}\n{}", wm::to_csv(wm::to_report(found, wm::grouping::kernel)),
             wm::to_json(wm::advise(found)));
}
