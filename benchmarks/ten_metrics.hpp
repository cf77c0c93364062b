#pragma once

// A direct recorder of ten catalogue metrics, whose run time and compile time are both measured.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/eval/direct_recorder.hpp>

#include <array>
#include <cstdint>

namespace bench {

using gpu = wavemeter::gfx90a;
using metrics = gpu::metrics;

using ten_metrics =
    wavemeter::direct_recorder<metrics::l2::hit_rate, metrics::l2::bandwidth, metrics::cu::ipc,
                               metrics::valu::utilization, metrics::salu::utilization,
                               metrics::wave::instructions, metrics::wave::lifetime, metrics::l1i::hit_rate,
                               metrics::fabric::read_bandwidth, metrics::fabric::read_latency>;

inline constexpr wavemeter::system_figures mi210{.cu_per_gpu = 104, .num_xcd = 1};

/// One dispatch, as a profiler would deliver it.
using delivery = std::array<std::uint64_t, 17>;

inline void commit(ten_metrics& recorder, const delivery& v) {
  recorder.commit(wavemeter::record{
      gpu::Duration = v[0], gpu::TCC_HIT = v[1], gpu::TCC_MISS = v[2], gpu::TCC_REQ = v[3],
      gpu::SQ_INSTS = v[4], gpu::SQ_BUSY_CU_CYCLES = v[5], gpu::SQ_ACTIVE_INST_VALU = v[6],
      gpu::SQ_ACTIVE_INST_SCA = v[7], gpu::GRBM_GUI_ACTIVE = v[8], gpu::SQ_WAVES = v[9],
      gpu::SQ_WAVE_CYCLES = v[10], gpu::SQC_ICACHE_HITS = v[11], gpu::SQC_ICACHE_MISSES = v[12],
      gpu::SQC_ICACHE_MISSES_DUPLICATE = v[13], gpu::TCC_EA0_RDREQ = v[14], gpu::TCC_EA0_RDREQ_32B = v[15],
      gpu::TCC_EA0_RDREQ_LEVEL = v[16]});
}

}  // namespace bench
