// Counters that are not a GPU's, recorded by operation. The values are synthetic.

#include <wavemeter/eval/recorder.hpp>

#include <fmt/format.h>

namespace wm = wavemeter;

using disk = wm::schema<"disk", "REQUESTS", "BYTES">;
constexpr auto requests = disk::counter<"REQUESTS">;
constexpr auto bytes = disk::counter<"BYTES">;

int main() {
  wm::recorder<disk> recorder{{bytes / requests, wm::max(bytes / disk::Duration)}};
  recorder.commit("read", wm::record{requests = 2, bytes = 8192, disk::Duration = 4096});
  recorder.commit("read", wm::record{requests = 6, bytes = 8192, disk::Duration = 16384});
  recorder.commit("write", wm::record{requests = 1, bytes = 512, disk::Duration = 2048});

  const wm::summary& found = recorder.results();
  for (const std::string& operation : found.kernels()) {
    const std::vector<wm::result> values = found.values(operation);
    fmt::print("{}: {} B per request, at best {} GB/s\n", operation, *values[0], *values[1]);
  }
}
