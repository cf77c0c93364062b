// The recorder inside a profiler that learns the arch at run time and gets values by counter and instance,
// on several threads. The deliveries are synthetic, in the shape that rocprofiler-sdk gives them.

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/read/system.hpp>

#include <fmt/format.h>

#include <thread>

namespace wm = wavemeter;

struct sample {
  std::size_t counter;  ///< Its place among the counters that were asked for.
  std::size_t instance;
  double value;
};

struct tool {
  wm::any_recorder recorder;
  std::vector<wm::counter_handle> counters{};
  wm::counter_handle duration = recorder.counter("Duration");

  explicit tool(wm::any_recorder fresh) : recorder{std::move(fresh)} {
    for (const std::string& name : recorder.needed_counters()) counters.push_back(recorder.counter(name));
  }

  void on_dispatch(std::string_view kernel, std::uint64_t nanoseconds, std::span<const sample> samples) {
    for (const sample& s : samples) recorder.add(counters[s.counter], s.instance, s.value);
    recorder.add(duration, nanoseconds);
    recorder.commit(kernel);
  }
};

void deliver_dispatches(tool& to, std::string_view kernel) {
  std::vector<sample> samples;
  for (std::size_t counter = 0; counter < to.counters.size(); ++counter) {
    for (std::size_t instance = 0; instance < 16; ++instance) samples.push_back({counter, instance, 250});
  }
  for (int i = 0; i < 1000; ++i) to.on_dispatch(kernel, 20'000, samples);
}

int main() {
  const wm::system_info system = wm::system_of_gpu("MI300X");
  tool first{wm::record_panels(*wm::find_schema(system.gpu_arch), system, {.blocks = {"17.1"}})};
  tool second{first.recorder.fork()};

  std::thread other{[&] { deliver_dispatches(second, "gemm"); }};
  deliver_dispatches(first, "copy");
  other.join();

  wm::summary total = first.recorder.results();
  total.merge(second.recorder.results());
  const wm::report found = wm::to_report(total, wm::grouping::kernel);

  for (std::size_t i = 0; i < found.groups.size(); ++i) {
    fmt::print("{}: {} dispatches, {}% L2 hits\n", found.groups[i].name, found.groups[i].dispatches,
               found.find("l2.hit_rate", wm::statistic::avg, i)->value());
  }
}
