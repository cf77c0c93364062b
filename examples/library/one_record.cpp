// A typed expression on one dispatch's values, and the counters that it needs.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/eval/counters_of.hpp>
#include <wavemeter/expr/record.hpp>

#include <iostream>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

int main() {
  constexpr auto hit_rate = 100 * gpu::TCC_HIT / (gpu::TCC_HIT + gpu::TCC_MISS);
  static_assert(wm::value_of(hit_rate, wm::record{gpu::TCC_HIT = 30, gpu::TCC_MISS = 10}) == 75);

  for (const std::string& counter : wm::counters_of(hit_rate)) std::cout << counter << '\n';
}
