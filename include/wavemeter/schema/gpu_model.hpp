#pragma once

#include <array>
#include <string_view>

namespace wavemeter::detail {

/// A row of configs/gpus.txt. The names are those of `system_info`.
struct gpu_model {
  std::string_view model;
  std::string_view gpu_arch;
  /// 0 where there is none.
  std::array<unsigned, 4> chip_ids;
  double cu_per_gpu;
  double se_per_gpu;
  double num_xcd;
  double total_l2_chan;
  double max_waves_per_cu;
  double max_sclk;
  /// These two are 0 if the memory depends on the machine.
  double max_mclk;
  double hbm_bw;
  double simd_per_cu;
  double wave_size;
};

/// Archs whose register counts are a multiple of `step`, unless the profiler halved them.
struct register_step {
  std::string_view arch_prefix;
  unsigned step;
};

}  // namespace wavemeter::detail
