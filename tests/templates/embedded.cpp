// Built by test_guest.py without exceptions and RTTI, and as device code. It includes no catalogue.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/eval/direct_recorder.hpp>
#include <wavemeter/expr/expr.hpp>
#include <wavemeter/expr/record.hpp>

#include <cstdio>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define ON_EITHER __host__ __device__
#else
#define ON_EITHER
#endif

namespace wm = wavemeter;
using gpu = wm::gfx90a;
using recorder = wm::direct_recorder<gpu::metrics::l2::hit_rate, wm::max(gpu::TCC_HIT)>;

constexpr auto sample = wm::record{gpu::TCC_HIT = 30, gpu::TCC_MISS = 10};
static_assert(wm::value_of(gpu::metrics::l2::hit_rate, sample) == 75);

constexpr auto per_wave = wm::expr<gpu, "SQ_INSTS_VALU / SQ_WAVES">;
static_assert(wm::value_of(per_wave, wm::record{gpu::SQ_INSTS_VALU = 20, gpu::SQ_WAVES = 2}) == 10);

ON_EITHER void evaluate(double two, double* out, recorder* kept) {
  const wm::record values{gpu::TCC_HIT[0] = two,     gpu::TCC_MISS[0] = 6,    gpu::TCC_HIT[1] = 16,
                          gpu::SQ_WAVES = two,       gpu::SQ_INSTS_VALU = 20, gpu::SQ_ACTIVE_INST_VALU = 52,
                          gpu::GRBM_GUI_ACTIVE = two};
  out[0] = wm::value_of(gpu::metrics::l2::hit_rate, values);
  out[1] = wm::value_of(gpu::metrics::channel::hit_rate[0], values);
  out[2] = wm::value_of(per_wave, values);
  out[3] = wm::value_of(gpu::metrics::valu::utilization, values, {.cu_per_gpu = 104, .num_xcd = 1});
  out[4] = wm::value_of(wm::pow(gpu::SQ_WAVES, 3) + wm::mod(gpu::SQ_INSTS_VALU, 3), values);
  out[5] = wm::value_of(wm::expr<gpu, "ROUND(MAX(SQ_WAVES, 1) / 3, 1) if SQ_WAVES > 1 else None">, values);
  out[6] = wm::value_of(gpu::metrics::l2::hit_rate / 25 + gpu::SQ_WAVES, values);
  auto chosen = gpu::metrics::l2::hit_rate;
  if (two > 1) chosen = gpu::metrics::l2::hits;
  out[7] = wm::value_of(chosen, values);
  kept->commit(values);
}

#ifdef __HIP__
__global__ void on_device(double two, double* out, recorder* kept) { evaluate(two, out, kept); }
#endif

int main(int argc, char** /*argv*/) {
  double out[8]{};
  recorder kept;
  evaluate(2, out, &kept);
  for (const double value : out) std::printf("%g ", value);
  std::printf("%g\n", kept.values()[1].value());
  return static_cast<int>(wm::value_of(gpu::TCC_HIT.at(argc == 1 ? 1 : 32), wm::record{gpu::TCC_HIT[1] = 0}));
}
