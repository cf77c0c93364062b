#include "sample_model.hpp"

#include <algorithm>

namespace cli {
namespace {

using counter_values = std::map<std::string, double, std::less<>>;

/// Totals over a dispatch, which several blocks count.
struct dispatch_totals {
  const sample_kernel& kernel;
  double cycles;
  double waves = kernel.grid / 64;
  double workgroups = kernel.grid / kernel.workgroup;
  double busy_cu_cycles = 0.97 * cycles * std::min(workgroups, sample_gpu::cus);
  double loads = waves * kernel.loads;
  double stores = waves * kernel.stores;
  double vmem = loads + stores;
  double lds = waves * kernel.lds;
  double mfma = waves * kernel.mfma_f16;
  double valu = waves * (kernel.fma_f32 + kernel.fma_f64 + kernel.integer + 6) + mfma;
  double salu = waves * 8 + valu / 16;
  double smem = waves * 3;
  double branch = waves + valu / 64;
  double instructions = valu + salu + smem + branch + vmem + lds;
  double l2_reads = loads * kernel.lines * (1 - kernel.l1_read_hits);
  double l2_writes = stores * kernel.lines;
  double hbm_reads = l2_reads * (1 - kernel.l2_read_hits);
  /// Queues lengthen as the memory's bandwidth fills.
  double hbm_latency = 320 + 0.5 * (hbm_reads + l2_writes) * 64 / (cycles / sample_gpu::ghz);
};

counter_values front_end_counters(const dispatch_totals& total) {
  const double cycles = total.cycles;
  const sample_kernel& kernel = total.kernel;
  const double waiting = total.workgroups > sample_gpu::cus ? cycles : 0;
  const char* const limiter =
      kernel.vgprs + kernel.agprs > 64 ? "SPI_RA_VGPR_SIMD_FULL_CSN" : "SPI_RA_WAVE_SIMD_FULL_CSN";
  return {{"GRBM_COUNT", cycles},
          {"GRBM_GUI_ACTIVE", cycles},
          {"GRBM_SPI_BUSY", 0.97 * cycles},
          {"CPF_CPF_STAT_BUSY", cycles},
          {"CPF_CPF_STAT_STALL", 0.01 * cycles},
          {"CPF_CPF_TCIU_BUSY", 600},
          {"CPF_CPF_TCIU_IDLE", cycles - 600},
          {"CPC_CPC_STAT_BUSY", cycles},
          {"CPC_CPC_STAT_STALL", 0.04 * cycles},
          {"CPC_ME1_BUSY_FOR_PACKET_DECODE", 2400},
          {"CPC_ME1_DC0_SPI_BUSY", 0.85 * cycles},
          {"CPC_CPC_TCIU_BUSY", 300},
          {"CPC_CPC_TCIU_IDLE", cycles - 300},
          {"CPC_CPC_UTCL2IU_BUSY", 400},
          {"CPC_CPC_UTCL2IU_IDLE", cycles - 400},
          {"SPI_CSN_BUSY", 0.95 * cycles * sample_gpu::engines},
          {"SPI_CSN_NUM_THREADGROUPS", total.workgroups},
          {"SPI_CSN_WAVE", total.waves},
          {"SPI_VWC_CSC_WR", total.waves},
          {"SPI_SWC_CSC_WR", 3 * total.waves},
          {"SPI_RA_REQ_NO_ALLOC", 0.2 * waiting * sample_gpu::engines},
          {"SPI_RA_REQ_NO_ALLOC_CSN", 0.2 * waiting * sample_gpu::engines},
          {"SPI_RA_RES_STALL_CSN", 0.18 * waiting * sample_gpu::engines},
          {limiter, 0.4 * waiting * sample_gpu::cus}};
}

counter_values wave_counters(const dispatch_totals& total) {
  const sample_kernel& kernel = total.kernel;
  const double resident = kernel.waves_per_cu * total.busy_cu_cycles;
  const double stalled = resident / 4 - total.instructions;
  const double memory_latency = 120 + total.hbm_latency * total.hbm_reads / (total.loads * kernel.lines);
  return {{"SQ_WAVES", total.waves},
          {"SQ_BUSY_CU_CYCLES", total.busy_cu_cycles},
          {"SQ_BUSY_CYCLES", 0.97 * total.cycles * sample_gpu::engines},
          {"SQ_LEVEL_WAVES_ACCUM", resident},
          {"SQ_WAVE_CYCLES", resident / 4},
          {"SQ_WAIT_ANY", 0.8 * stalled},
          {"SQ_WAIT_INST_ANY", 0.2 * stalled},
          {"SQ_INSTS", total.instructions},
          {"SQ_ACTIVE_INST_ANY", total.instructions},
          {"SQ_INSTS_VALU", total.valu},
          {"SQ_ACTIVE_INST_VALU", total.valu},
          {"SQ_THREAD_CYCLES_VALU", total.valu * kernel.active_lanes},
          {"SQ_INSTS_VALU_FMA_F32", total.waves * kernel.fma_f32},
          {"SQ_INSTS_VALU_FMA_F64", total.waves * kernel.fma_f64},
          {"SQ_INSTS_VALU_INT32", total.waves * kernel.integer},
          {"SQ_INSTS_MFMA", total.mfma},
          {"SQ_INSTS_VALU_MFMA_F16", total.mfma},
          {"SQ_INSTS_VALU_MFMA_MOPS_F16", 32 * total.mfma},
          {"SQ_VALU_MFMA_BUSY_CYCLES", 64 * total.mfma},
          {"SQ_INSTS_SALU", total.salu},
          {"SQ_ACTIVE_INST_SCA", total.salu},
          {"SQ_INSTS_SMEM", total.smem},
          {"SQ_INST_LEVEL_SMEM_ACCUM", 90 * total.smem},
          {"SQ_INSTS_BRANCH", total.branch},
          {"SQ_ACTIVE_INST_MISC", total.branch},
          {"SQ_INSTS_VMEM", total.vmem},
          {"SQ_ACTIVE_INST_FLAT", total.vmem},
          {"SQ_INST_LEVEL_VMEM_ACCUM", memory_latency * total.vmem},
          {"SQ_INSTS_LDS", total.lds},
          {"SQ_ACTIVE_INST_LDS", total.lds},
          {"SQ_LDS_IDX_ACTIVE", 2 * total.lds * (1 + kernel.conflicts_per_access)},
          {"SQ_LDS_BANK_CONFLICT", 2 * total.lds * kernel.conflicts_per_access},
          {"SQ_INST_LEVEL_LDS_ACCUM", total.lds * (64 + 12 * kernel.conflicts_per_access)}};
}

counter_values scalar_cache_counters(const dispatch_totals& total) {
  const double fetches = total.instructions / 5;
  const double cold_misses = std::min(total.workgroups, 56.0);
  return {{"SQ_IFETCH", fetches},
          {"SQ_IFETCH_LEVEL_ACCUM", 16 * fetches},
          {"SQC_ICACHE_REQ", fetches},
          {"SQC_ICACHE_HITS", fetches - 6 * cold_misses},
          {"SQC_ICACHE_MISSES", 6 * cold_misses},
          {"SQC_TC_INST_REQ", 6 * cold_misses},
          {"SQC_DCACHE_REQ", total.smem},
          {"SQC_DCACHE_HITS", total.smem - 2 * cold_misses},
          {"SQC_DCACHE_MISSES", 2 * cold_misses},
          {"SQC_DCACHE_REQ_READ_2", 2 * total.waves},
          {"SQC_DCACHE_REQ_READ_4", total.waves},
          {"SQC_DCACHE_INFLIGHT_LEVEL_ACCUM", 40 * total.smem},
          {"SQC_TC_DATA_READ_REQ", 2 * cold_misses}};
}

counter_values vector_cache_counters(const dispatch_totals& total) {
  const sample_kernel& kernel = total.kernel;
  const double spills = total.waves * kernel.spills;
  const double accesses = 16 / kernel.coalescing;
  const double lines = total.vmem * kernel.lines;
  const double busy = std::min(0.9 * total.busy_cu_cycles, 4 * lines);
  const double read_latency = 140 + total.hbm_latency * (1 - kernel.l2_read_hits);
  return {{"TA_TA_BUSY", 0.7 * busy},
          {"TA_ADDR_STALLED_BY_TC_CYCLES", 0.2 * busy},
          {"TA_TOTAL_WAVEFRONTS", total.vmem},
          {"TA_FLAT_WAVEFRONTS", total.vmem - 2 * spills},
          {"TA_FLAT_READ_WAVEFRONTS", total.loads - spills},
          {"TA_FLAT_WRITE_WAVEFRONTS", total.stores - spills},
          {"TA_BUFFER_WAVEFRONTS", 2 * spills},
          {"TA_BUFFER_READ_WAVEFRONTS", spills},
          {"TA_BUFFER_WRITE_WAVEFRONTS", spills},
          {"TD_TD_BUSY", busy},
          {"TD_TC_STALL", 0.6 * busy},
          {"TD_LOAD_WAVEFRONT", total.vmem},
          {"TD_STORE_WAVEFRONT", total.stores},
          {"TCP_GATE_EN1", total.busy_cu_cycles},
          {"TCP_GATE_EN2", busy},
          {"TCP_PENDING_STALL_CYCLES", 0.5 * busy * (1 - kernel.l1_read_hits)},
          {"TCP_TCR_TCP_STALL_CYCLES", 0.05 * busy},
          {"TCP_TOTAL_ACCESSES", accesses * total.vmem},
          {"TCP_TOTAL_READ", accesses * total.loads},
          {"TCP_TOTAL_WRITE", accesses * total.stores},
          {"TCP_TOTAL_CACHE_ACCESSES", lines},
          {"TCP_TA_TCP_STATE_READ", total.vmem},
          {"TCP_TCP_LATENCY", total.vmem * (100 + read_latency * (1 - kernel.l1_read_hits))},
          {"TCP_TCC_READ_REQ", total.l2_reads},
          {"TCP_TCC_RW_READ_REQ", total.l2_reads},
          {"TCP_TCC_WRITE_REQ", total.l2_writes},
          {"TCP_TCC_RW_WRITE_REQ", total.l2_writes},
          {"TCP_TCC_READ_REQ_LATENCY", read_latency * total.l2_reads},
          {"TCP_TCC_WRITE_REQ_LATENCY", 260 * total.l2_writes},
          {"TCP_UTCL1_REQUEST", lines},
          {"TCP_UTCL1_TRANSLATION_HIT", 0.995 * lines},
          {"TCP_UTCL1_TRANSLATION_MISS", 0.005 * lines}};
}

counter_values l2_counters(const dispatch_totals& total) {
  const double requests = total.l2_reads + total.l2_writes;
  // Two 64-byte requests share a line, so the second of them hits.
  const double misses = (total.hbm_reads + total.l2_writes) / 2;
  return {{"TCC_BUSY", std::min(0.7 * total.cycles * sample_gpu::channels, 3 * requests)},
          {"TCC_REQ", requests},
          {"TCC_RW_REQ", requests},
          {"TCC_READ", total.l2_reads},
          {"TCC_WRITE", total.l2_writes},
          {"TCC_HIT", requests - misses},
          {"TCC_MISS", misses},
          {"TCC_WRITEBACK", total.l2_writes / 2},
          {"TCC_NORMAL_WRITEBACK", total.l2_writes / 2},
          {"TCC_NORMAL_EVICT", misses},
          {"TCC_EA0_RDREQ", total.hbm_reads},
          {"TCC_EA0_RDREQ_DRAM", total.hbm_reads},
          {"TCC_EA0_RDREQ_LEVEL", total.hbm_latency * total.hbm_reads},
          {"TCC_EA0_WRREQ", total.l2_writes},
          {"TCC_EA0_WRREQ_64B", total.l2_writes},
          {"TCC_EA0_WRREQ_DRAM", total.l2_writes},
          {"TCC_EA0_WRREQ_LEVEL", 0.6 * total.hbm_latency * total.l2_writes}};
}

}  // namespace

std::vector<sample_kernel> sample_kernels(bool tuned) {
  constexpr double mebi = 1024 * 1024;
  return {
      {.name = "void stream_triad<double>(double*, double const*, double const*, double)",
       .launches = 6,
       .nanoseconds = 610e3,
       .grid = 32 * mebi,
       .vgprs = 12,
       .fma_f64 = 1,
       .loads = 2,
       .stores = 1,
       .lines = 8},
      {.name = "void sgemm_tiled<64, 64, 16>(float const*, float const*, float*, int)",
       .nanoseconds = 800e3,
       .grid = 0.25 * mebi,
       .vgprs = 64,
       .lds_bytes = 8192,
       .waves_per_cu = 26,
       .fma_f32 = 24576,
       .integer = 1500,
       .loads = 192,
       .stores = 4,
       .lds = 3000,
       .lines = 16,
       .l1_read_hits = 0.3,
       .l2_read_hits = 0.88},
      {.name = "void hgemm_mfma<128, 128, 32>(__half const*, __half const*, float*, int)",
       .launches = 3,
       .nanoseconds = 960e3,
       .grid = 0.25 * mebi,
       .vgprs = 104,
       .agprs = 64,
       .lds_bytes = 16384,
       .waves_per_cu = 11,
       .fma_f32 = 64,
       .integer = 3000,
       .mfma_f16 = 2048,
       .loads = 512,
       .stores = 16,
       .lds = 4000,
       .lines = 16,
       .l1_read_hits = 0.2,
       .l2_read_hits = 0.8},
      {.name = "transpose_scale(float*, float const*, float, int)",
       .nanoseconds = tuned ? 215e3 : 440e3,
       .grid = 8 * mebi,
       .vgprs = 16,
       .lds_bytes = tuned ? 4224.0 : 4096.0,
       .fma_f32 = 4,
       .integer = 40,
       .loads = 4,
       .stores = 4,
       .lds = 16,
       .conflicts_per_access = tuned ? 0 : 15.5,
       .channel_skew = tuned ? 0 : 1.5},
      {.name = "spmv_csr(int const*, int const*, double const*, double const*, double*)",
       .launches = 3,
       .nanoseconds = tuned ? 470e3 : 520e3,
       .grid = mebi,
       .vgprs = 48,
       .scratch_bytes = tuned ? 0.0 : 32.0,
       .waves_per_cu = 22,
       .fma_f64 = 24,
       .integer = 160,
       .loads = 72,
       .stores = tuned ? 1.0 : 5.0,
       .spills = tuned ? 0.0 : 4.0,
       .active_lanes = 29,
       .lines = 26,
       .coalescing = 0.31,
       .l1_read_hits = 0.75,
       .l2_read_hits = 0.5},
      {.name = "sum_partials(double*, double const*, int)",
       .nanoseconds = 14e3,
       .grid = 2048,
       .lds_bytes = 2048,
       .waves_per_cu = 4,
       .fma_f64 = 72,
       .integer = 90,
       .loads = 64,
       .stores = 1,
       .lds = 24,
       .lines = 8,
       .l2_read_hits = 0.4},
  };
}

counter_values sample_counters(const sample_kernel& kernel, double nanoseconds) {
  const dispatch_totals total{kernel, nanoseconds * sample_gpu::ghz};
  counter_values all;
  for (const auto block :
       {front_end_counters, wave_counters, scalar_cache_counters, vector_cache_counters, l2_counters})
    all.merge(block(total));
  return all;
}

}  // namespace cli
