// The time per dispatch of a recorder of all of panel 2 on an MI300X. The values are synthetic.

#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/system.hpp>

#include "timing.hpp"

namespace wm = wavemeter;

namespace {

constexpr std::size_t dispatches = 20'000;

void measure(std::size_t kernel_count, std::size_t instances) {
  wm::any_recorder recorder =
      wm::record_panels(wm::gfx942::info, wm::system_of_gpu("MI300X"), {.blocks = {"2"}});
  std::vector<wm::counter_handle> counters;
  for (const std::string& name : recorder.needed_counters()) counters.push_back(recorder.counter(name));
  const wm::counter_handle duration = recorder.counter("Duration");
  std::vector<wm::kernel_handle> kernels;
  kernels.reserve(kernel_count);
  for (std::size_t i = 0; i < kernel_count; ++i) kernels.push_back(recorder.kernel(std::to_string(i)));

  const auto record = [&] {
    for (std::size_t i = 0; i < dispatches; ++i) {
      for (const wm::counter_handle counter : counters) {
        for (std::size_t instance = 0; instance < instances; ++instance)
          recorder.add(counter, instance, i + 1);
      }
      recorder.add(duration, 1000 + i);
      recorder.commit(kernels[i % kernel_count]);
    }
  };
  const double ns = bench::median_times({record}, 11).front() / dispatches;
  if (!*wm::to_report(recorder.results()).find("l2.hit_rate")) throw wm::error{"nothing was recorded"};
  fmt::print("{:8} {:9} {:7} {:15.0f}\n", counters.size(), instances, kernel_count, ns);
}

}  // namespace

int main() {
  fmt::print("Recorder, panel 2 of gfx942, kernels in turn\ncounters instances kernels ns per dispatch\n");
  measure(1, 1);
  measure(10, 1);
  measure(500, 1);
  measure(10, 32);
}
