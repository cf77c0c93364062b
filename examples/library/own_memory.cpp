// Metrics over columns that the program already holds. The values are synthetic.

#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/views/borrow.hpp>
#include <wavemeter/views/evaluate.hpp>

#include <iostream>

namespace wm = wavemeter;
using gpu = wm::gfx942;

int main() {
  const std::vector<std::uint64_t> hits{900, 700, 200};
  const std::vector<std::uint64_t> misses{100, 300, 800};
  const std::vector<double> nanoseconds{1200, 1500, 4100};
  const auto profile =
      wm::borrow<gpu>({{gpu::TCC_HIT, hits}, {gpu::TCC_MISS, misses}, {gpu::Duration, nanoseconds}});

  std::cout << wm::evaluate(gpu::metrics::l2::hit_rate, profile).value() << '\n';  // 60
  std::cout << wm::evaluate(wm::median(gpu::Duration), profile).value() << '\n';   // 1500
}
