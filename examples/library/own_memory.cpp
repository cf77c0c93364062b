// Metrics over columns that the program already holds. The values are synthetic.

#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/views/borrow.hpp>
#include <wavemeter/views/evaluate.hpp>

#include <fmt/format.h>

namespace wm = wavemeter;
using gpu = wm::gfx942;

int main() {
  const std::vector<std::uint64_t> hits{900, 700, 200};
  const std::vector<std::uint64_t> misses{100, 300, 800};
  const std::vector<double> nanoseconds{1200, 1500, 4100};
  const auto profile =
      wm::borrow<gpu>({{gpu::TCC_HIT, hits}, {gpu::TCC_MISS, misses}, {gpu::Duration, nanoseconds}});

  fmt::print("{}\n", wm::evaluate(gpu::metrics::l2::hit_rate, profile).value());  // 60
  fmt::print("{}\n", wm::evaluate(wm::median(gpu::Duration), profile).value());   // 1500
}
