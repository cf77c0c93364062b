// Google Benchmark with metrics over counters of our own: what std::sort does on this CPU.

#include <wavemeter/ext/benchmark.hpp>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <random>

namespace wm = wavemeter;
using timer = std::chrono::steady_clock;

using sorting = wm::schema<"sorting", "ITEMS", "COMPARISONS">;
constexpr auto items = sorting::counter<"ITEMS">;
constexpr auto comparisons = sorting::counter<"COMPARISONS">;

std::uint64_t sort_and_count(std::vector<int>& values) {
  std::uint64_t count = 0;
  std::sort(values.begin(), values.end(), [&](int a, int b) { return ++count, a < b; });
  return count;
}

void sort_shuffled(benchmark::State& state) {
  std::vector<int> values(static_cast<std::size_t>(state.range(0)));
  std::iota(values.begin(), values.end(), 0);
  std::mt19937 random{1};

  const std::vector<wm::named_formula<sorting>> metrics{{"comparisons/item", comparisons / items},
                                                        {"ns/comparison", sorting::Duration / comparisons},
                                                        {"p99_ns", wm::quantile(sorting::Duration, 0.99)}};
  wm::benchmark_recorder<sorting> recorder{metrics};
  for ([[maybe_unused]] auto iteration : state) {
    std::shuffle(values.begin(), values.end(), random);
    const auto start = timer::now();
    recorder.add(comparisons, sort_and_count(values));
    recorder.add(sorting::Duration, std::chrono::nanoseconds{timer::now() - start}.count());
    recorder.add(items, values.size());
    recorder.commit();
  }
  recorder.publish(state);
}

BENCHMARK(sort_shuffled)->Arg(1 << 10)->Arg(1 << 14);
BENCHMARK_MAIN();
