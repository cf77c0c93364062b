// The time per dispatch of a direct recorder, beside a hand-written loop that keeps the same sums. The values
// are synthetic.

#include <wavemeter/core/fmt.hpp>

#include "ten_metrics.hpp"
#include "timing.hpp"

#include <cmath>
#include <random>

namespace {

using bench::delivery;

struct hand_written {
  std::array<double, std::tuple_size_v<delivery>> sums{};
  std::uint64_t count = 0;
};

// Out of line, as in a profiler's callback.
[[gnu::noinline]] void on_dispatch(hand_written& kept, const delivery& values) {
  for (std::size_t i = 0; i < values.size(); ++i) kept.sums[i] += static_cast<double>(values[i]);
  ++kept.count;
}
[[gnu::noinline]] void on_dispatch(bench::ten_metrics& kept, const delivery& values) {
  bench::commit(kept, values);
}

}  // namespace

int main() {
  constexpr std::size_t repeats = 200;
  std::vector<delivery> dispatches(1000);
  std::mt19937_64 random{1};
  for (delivery& values : dispatches) {
    for (std::uint64_t& value : values) value = random() % 1'000'000;
  }

  hand_written loop;
  bench::ten_metrics recorder{bench::mi210};
  const auto feeding = [&](auto& kept) {
    return [&] {
      for (std::size_t i = 0; i < repeats; ++i) {
        for (const delivery& values : dispatches) on_dispatch(kept, values);
      }
    };
  };
  const std::vector<double> ns = bench::median_times({feeding(loop), feeding(recorder)}, 101);

  const double hit_rate = 100 * loop.sums[1] / (loop.sums[1] + loop.sums[2]);
  if (std::abs(recorder.values()[0].value() - hit_rate) > 1e-9) throw wavemeter::error{"the two disagree"};
  const auto count = static_cast<double>(repeats * dispatches.size());
  fmt::print("Direct recorder of ten metrics: {:.1f} ns per dispatch, {:.2f} times a hand-written loop\n",
             ns[1] / count, ns[1] / ns[0]);
}
