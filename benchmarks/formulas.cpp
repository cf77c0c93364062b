// The mean of a formula over a million synthetic dispatches: by hand, typed, parsed, and with ExprTk.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/expr/record.hpp>
#include <wavemeter/views/borrow.hpp>
#include <wavemeter/views/evaluate.hpp>

#include <cmath>
#include <random>

#include "exprtk_peer.hpp"
#include "timing.hpp"

namespace wm = wavemeter;
using gpu = wm::gfx90a;

namespace {

constexpr std::size_t rows = 1'000'000;
constexpr auto reads = gpu::TCC_EA0_RDREQ;
constexpr auto short_reads = gpu::TCC_EA0_RDREQ_32B;
constexpr auto writes = gpu::TCC_EA0_WRREQ;
const std::array<std::string, 4> names{"TCC_EA0_RDREQ", "TCC_EA0_RDREQ_32B", "TCC_EA0_WRREQ", "Duration"};

struct fraction {
  double above;
  double below;
};

template <class Formula>
[[gnu::noinline]] double mean_by_hand(const bench::columns& data, Formula formula) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const auto [above, below] = formula(data[0][i], data[1][i], data[2][i], data[3][i]);
    if (below == 0) continue;
    sum += above / below;
    ++count;
  }
  return sum / count;
}

template <const auto& Formula>
[[gnu::noinline]] double mean_typed(const bench::columns& data) {
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const double value = wm::value_of(Formula, wm::record{reads = data[0][i], short_reads = data[1][i],
                                                          writes = data[2][i], gpu::Duration = data[3][i]});
    if (std::isnan(value)) continue;
    sum += value;
    ++count;
  }
  return sum / count;
}

template <const auto& Typed, class ByHand>
void compare(const bench::columns& data, const std::string& text, ByHand by_hand) {
  const auto profile = wm::borrow<gpu>(
      {{reads, data[0]}, {short_reads, data[1]}, {writes, data[2]}, {gpu::Duration, data[3]}});
  std::vector<std::function<double()>> ways{
      [&] { return mean_by_hand(data, by_hand); }, [&] { return mean_typed<Typed>(data); },
      [&] { return wm::evaluate(wm::runtime("AVG(" + text + ")"), profile).value(); }};
#ifdef WITH_EXPRTK
  ways.push_back(bench::exprtk_mean(text, names, data));
#endif
  const double expected = ways[0]();
  std::vector<std::function<void()>> tasks;
  tasks.reserve(ways.size());
  for (const auto& way : ways) {
    tasks.emplace_back([&] {
      if (!(std::abs(way() / expected - 1) < 1e-9)) throw wm::error{"the ways disagree on " + text};
    });
  }
  const std::vector<double> ns = bench::median_times(tasks, 101);
  fmt::print("{}\n  by hand {:6.2f} ms\n", text, ns[0] / 1e6);
  fmt::print("  typed   {:6.2f} ms  {:.2f} times the loop (target: at most 1.1)\n", ns[1] / 1e6,
             ns[1] / ns[0]);
  fmt::print("  parsed  {:6.2f} ms  {:.2f} times the loop (target: at most 2)\n", ns[2] / 1e6, ns[2] / ns[0]);
  if (ns.size() > 3)
    fmt::print("  ExprTk  {:6.2f} ms  {:.2f} times parsed (target: at least 3)\n", ns[3] / 1e6,
               ns[3] / ns[2]);
}

constexpr auto read_share = 100 * reads / (reads + writes);
constexpr auto bandwidth = (32 * short_reads + 64 * (reads - short_reads) + 64 * writes) / gpu::Duration;

}  // namespace

int main() {
  std::mt19937 random{1};
  bench::columns data;
  for (auto& column : data) {
    for (std::size_t i = 0; i < rows; ++i) column.push_back(static_cast<double>(random() % 100'000));
  }
  compare<read_share>(
      data, "100 * TCC_EA0_RDREQ / (TCC_EA0_RDREQ + TCC_EA0_WRREQ)",
      [](double r, double /*s*/, double w, double /*t*/) { return fraction{100 * r, r + w}; });
  compare<bandwidth>(
      data,
      "(32 * TCC_EA0_RDREQ_32B + 64 * (TCC_EA0_RDREQ - TCC_EA0_RDREQ_32B) + 64 * TCC_EA0_WRREQ) / Duration",
      [](double r, double s, double w, double t) { return fraction{32 * s + 64 * (r - s) + 64 * w, t}; });
}
