// Typed expressions on one dispatch's values, and the counters that one needs.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/eval/counters_of.hpp>
#include <wavemeter/expr/expr.hpp>
#include <wavemeter/expr/record.hpp>
#include <wavemeter/expr/units.hpp>

#include <cstdio>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

int main() {
  constexpr auto sample = wm::record{gpu::TCC_HIT = 30, gpu::TCC_MISS = 10};
  static_assert(wm::value_of(gpu::metrics::l2::hit_rate, sample) == 75);

  constexpr auto per_wave = wm::expr<gpu, "SQ_INSTS_VALU / SQ_WAVES">;
  static_assert(wm::value_of(per_wave, wm::record{gpu::SQ_INSTS_VALU = 20, gpu::SQ_WAVES = 2}) == 10);

  constexpr auto busy = wm::record{gpu::SQ_ACTIVE_INST_VALU = 5200, gpu::GRBM_GUI_ACTIVE = 100};
  static_assert(wm::value_of(gpu::metrics::valu::utilization, busy, {.cu_per_gpu = 104, .num_xcd = 1}) == 50);

  constexpr auto missed = wm::with_unit<"bytes/request">(128) * gpu::TCC_MISS / gpu::Duration;
  constexpr auto served = wm::check_units(gpu::metrics::l2::bandwidth - missed);
  static_assert(wm::dimension_of(served) == wm::dimension{.bytes = 1, .time = -1});

  constexpr auto hit_rate = 100 * gpu::TCC_HIT / (gpu::TCC_HIT + gpu::TCC_MISS);
  for (const std::string& counter : wm::counters_of(hit_rate)) std::puts(counter.c_str());
}
