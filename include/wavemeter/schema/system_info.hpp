#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter {

/// The machine that a profile was taken on. Formulas read the numbers as `$cu_per_gpu` and so on.
struct system_info {
  std::string gpu_arch{};
  std::string gpu_model{};
  std::optional<double> gpu_chip_id{};
  std::optional<double> cu_per_gpu{};
  std::optional<double> se_per_gpu{};
  std::optional<double> simd_per_cu{};
  std::optional<double> num_xcd{};
  std::optional<double> wave_size{};
  std::optional<double> workgroup_max_size{};
  std::optional<double> max_waves_per_cu{};
  std::optional<double> max_sclk{};  ///< MHz
  std::optional<double> max_mclk{};  ///< MHz
  std::optional<double> cur_sclk{};  ///< MHz
  std::optional<double> cur_mclk{};  ///< MHz
  std::optional<double> gpu_l1{};    ///< KiB
  std::optional<double> gpu_l2{};    ///< KiB
  std::optional<double> total_l2_chan{};
  std::optional<double> lds_banks_per_cu{};
  std::optional<double> sqc_per_gpu{};
  std::optional<double> pipes_per_gpu{};
  std::optional<double> num_hbm_channels{};
  std::optional<double> hbm_bw{};  ///< GB/s
  /// What else the profile says about the run (host, command, ROCm version), as name and text.
  std::vector<std::pair<std::string, std::string>> details{};
};

namespace detail {

/// A number of `system_info`, with the other name that it has in some files.
struct spec_field {
  std::string_view name;
  std::string_view other_name;
  std::optional<double> system_info::* member;
};

inline constexpr std::array<spec_field, 20> spec_fields{{
    {"gpu_chip_id", "chip_id", &system_info::gpu_chip_id},
    {"cu_per_gpu", "numCU", &system_info::cu_per_gpu},
    {"se_per_gpu", "numSE", &system_info::se_per_gpu},
    {"simd_per_cu", "numSIMD", &system_info::simd_per_cu},
    {"num_xcd", "num_xcd", &system_info::num_xcd},
    {"wave_size", "waveSize", &system_info::wave_size},
    {"workgroup_max_size", "maxWorkgroupSize", &system_info::workgroup_max_size},
    {"max_waves_per_cu", "maxWavesPerCU", &system_info::max_waves_per_cu},
    {"max_sclk", "sclk", &system_info::max_sclk},
    {"max_mclk", "mclk", &system_info::max_mclk},
    {"cur_sclk", "cur_sclk", &system_info::cur_sclk},
    {"cur_mclk", "cur_mclk", &system_info::cur_mclk},
    {"gpu_l1", "L1", &system_info::gpu_l1},
    {"gpu_l2", "L2", &system_info::gpu_l2},
    {"total_l2_chan", "L2Banks", &system_info::total_l2_chan},
    {"lds_banks_per_cu", "LDSBanks", &system_info::lds_banks_per_cu},
    {"sqc_per_gpu", "numSQC", &system_info::sqc_per_gpu},
    {"pipes_per_gpu", "pipes_per_gpu", &system_info::pipes_per_gpu},
    {"num_hbm_channels", "num_memory_channels", &system_info::num_hbm_channels},
    {"hbm_bw", "hbmBW", &system_info::hbm_bw},
}};

constexpr const spec_field* find_spec_field(std::string_view name) {
  for (const auto& field : spec_fields) {
    if (name == field.name || name == field.other_name) return &field;
  }
  return nullptr;
}

/// The variables that are worked out, not read from one field.
inline constexpr std::array<std::string_view, 7> derived_variables{"denom",
                                                                   "hbmBandwidth",
                                                                   "GRBM_GUI_ACTIVE_PER_XCD",
                                                                   "GRBM_COUNT_PER_XCD",
                                                                   "GRBM_SPI_BUSY_PER_XCD",
                                                                   "numActiveCUs",
                                                                   "kernelBusyCycles"};

/// Whether `$name` means something.
constexpr bool is_variable(std::string_view name) {
  for (const auto variable : derived_variables) {
    if (name == variable) return true;
  }
  return find_spec_field(name) != nullptr;
}

/// `$hbmBandwidth` in GB/s: a channel moves 32 bytes a memory clock.
inline std::optional<double> hbm_bandwidth(const system_info& system) {
  if (system.hbm_bw || !system.max_mclk || !system.num_hbm_channels) return system.hbm_bw;
  return *system.max_mclk / 1000 * 32 * *system.num_hbm_channels;
}

}  // namespace detail
}  // namespace wavemeter
