// The adapter's own time per dispatch for panel 2 on an MI300X, with a record per instance, beside a loop
// that only adds up the same records, and a recorder that is handed each of them. The SDK is the tests' fake,
// which takes no part in what is timed. The values are synthetic.

#include <direct_calls.hpp>
#include <fake_gpus.hpp>

#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/ext/rocprofiler.hpp>

#include "timing.hpp"

namespace wm = wavemeter;

extern "C" auto* rocprofiler_configure(uint32_t, const char*, uint32_t, rocprofiler_client_id_t* id) {
  return wm::rocprofiler::tool(id, {.blocks = {"2"}, .on_finish = [](const wm::summary& found) {
                                      fmt::print("{} dispatches had an L2 hit rate of {}%\n",
                                                 found.dispatches(),
                                                 wm::to_report(found).find("l2.hit_rate")->value());
                                    }});
}

namespace {

constexpr std::size_t dispatches = 20'000;

void time_kernels(std::size_t kernel_count) {
  std::vector<fake_sdk::launch> kernels;
  kernels.reserve(kernel_count);
  for (std::size_t i = 0; i < kernel_count; ++i)
    kernels.push_back(
        {.kernel = fmt::format("k{}_{}", kernel_count, i), .values = {{"TCC_HIT", 900}, {"TCC_MISS", 100}}});
  fake_sdk::direct_calls calls{kernels};
  std::vector<std::span<const fake_sdk::record>> delivered(dispatches);
  const auto adapter = [&] {
    for (std::size_t i = 0; i < dispatches; ++i) delivered[i] = calls.run(i % kernel_count);
  };

  volatile double kept = 0;
  const auto bare_sum = [&] {
    for (const auto records : delivered) {
      double sum = 0;
      for (const fake_sdk::record& record : records) sum += record.counter_value;
      kept = sum;
    }
  };

  wm::any_recorder recorder =
      wm::record_panels(wm::gfx942::info, wm::system_of_gpu("MI300X"), {.blocks = {"2"}});
  const wm::counter_handle counter = recorder.counter("TCC_HIT");
  std::vector<wm::kernel_handle> handles;
  handles.reserve(kernel_count);
  for (const fake_sdk::launch& kernel : kernels) handles.push_back(recorder.kernel(kernel.kernel));
  const auto each_record = [&] {
    for (std::size_t i = 0; i < dispatches; ++i) {
      for (const fake_sdk::record& record : delivered[i])
        recorder.add(counter, record.id & 15U, record.counter_value);
      recorder.commit(handles[i % kernel_count]);
    }
  };

  const std::vector<double> times = bench::median_times({adapter, bare_sum, each_record}, 11);
  std::size_t records = 0;
  for (const auto each : delivered) records += each.size();
  fmt::print("{:7} {:7} {:7.0f} {:7.0f} {:8.0f}\n", kernel_count, records / dispatches, times[0] / dispatches,
             times[1] / dispatches, times[2] / dispatches);
}

}  // namespace

int main() {
  fake_sdk::start({fake_sdk::mi300x()});
  fmt::print(
      "ns per dispatch, panel 2 of gfx942, kernels in turn\nkernels records adapter     sum recorder\n");
  for (const std::size_t kernels : {1U, 10U, 500U}) time_kernels(kernels);
}
