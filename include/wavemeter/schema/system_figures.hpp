#pragma once

#include <wavemeter/core/missing.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <array>
#include <cstddef>

namespace wavemeter {

/// The numbers of a `system_info`, for constant expressions and device code. One that is not given is NaN.
struct system_figures {
  double gpu_chip_id = detail::missing_value;
  double cu_per_gpu = detail::missing_value;
  double se_per_gpu = detail::missing_value;
  double simd_per_cu = detail::missing_value;
  double num_xcd = detail::missing_value;
  double wave_size = detail::missing_value;
  double workgroup_max_size = detail::missing_value;
  double max_waves_per_cu = detail::missing_value;
  double max_sclk = detail::missing_value;
  double max_mclk = detail::missing_value;
  double cur_sclk = detail::missing_value;
  double cur_mclk = detail::missing_value;
  double gpu_l1 = detail::missing_value;
  double gpu_l2 = detail::missing_value;
  double total_l2_chan = detail::missing_value;
  double lds_banks_per_cu = detail::missing_value;
  double sqc_per_gpu = detail::missing_value;
  double pipes_per_gpu = detail::missing_value;
  double num_hbm_channels = detail::missing_value;
  double hbm_bw = detail::missing_value;
  double vgprs_per_count = detail::missing_value;
  double sa_per_se = detail::missing_value;
  double num_gl1c = detail::missing_value;
};

namespace detail {

/// In the order of `spec_fields`.
inline constexpr std::array<double system_figures::*, spec_fields.size()> figure_members{
    &system_figures::gpu_chip_id,
    &system_figures::cu_per_gpu,
    &system_figures::se_per_gpu,
    &system_figures::simd_per_cu,
    &system_figures::num_xcd,
    &system_figures::wave_size,
    &system_figures::workgroup_max_size,
    &system_figures::max_waves_per_cu,
    &system_figures::max_sclk,
    &system_figures::max_mclk,
    &system_figures::cur_sclk,
    &system_figures::cur_mclk,
    &system_figures::gpu_l1,
    &system_figures::gpu_l2,
    &system_figures::total_l2_chan,
    &system_figures::lds_banks_per_cu,
    &system_figures::sqc_per_gpu,
    &system_figures::pipes_per_gpu,
    &system_figures::num_hbm_channels,
    &system_figures::hbm_bw,
    &system_figures::vgprs_per_count,
    &system_figures::sa_per_se,
    &system_figures::num_gl1c};

}  // namespace detail

}  // namespace wavemeter
