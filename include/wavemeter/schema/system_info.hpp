#pragma once

#include <wavemeter/arch/names/names.hpp>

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

  /// 2 if the profiler halved the counts of vector registers; empty if nothing says so.
  std::optional<double> vgprs_per_count{};
  /// On RDNA: shader arrays per engine, and GL1 caches, of which each array has one.
  std::optional<double> sa_per_se{};
  std::optional<double> num_gl1c{};
};

namespace detail {

/// A number of `system_info`, with the other name that it has in some files.
struct spec_field {
  std::string_view name;
  std::string_view other_name;
  std::optional<double> system_info::* member;
  /// Empty for a plain number, such as how many there are of a piece of hardware.
  std::string_view unit{};
};

inline constexpr std::array<spec_field, 23> spec_fields{{
    {"gpu_chip_id", "chip_id", &system_info::gpu_chip_id},
    {"cu_per_gpu", "numCU", &system_info::cu_per_gpu},
    {"se_per_gpu", "numSE", &system_info::se_per_gpu},
    {"simd_per_cu", "numSIMD", &system_info::simd_per_cu},
    {"num_xcd", "num_xcd", &system_info::num_xcd},
    {"wave_size", "waveSize", &system_info::wave_size, "work-items"},
    {"workgroup_max_size", "maxWorkgroupSize", &system_info::workgroup_max_size, "work-items"},
    {"max_waves_per_cu", "maxWavesPerCU", &system_info::max_waves_per_cu, "waves/CU"},
    {"max_sclk", "sclk", &system_info::max_sclk, "MHz"},
    {"max_mclk", "mclk", &system_info::max_mclk, "MHz"},
    {"cur_sclk", "cur_sclk", &system_info::cur_sclk, "MHz"},
    {"cur_mclk", "cur_mclk", &system_info::cur_mclk, "MHz"},
    {"gpu_l1", "L1", &system_info::gpu_l1, "KiB"},
    {"gpu_l2", "L2", &system_info::gpu_l2, "KiB"},
    {"total_l2_chan", "L2Banks", &system_info::total_l2_chan},
    {"lds_banks_per_cu", "LDSBanks", &system_info::lds_banks_per_cu},
    {"sqc_per_gpu", "numSQC", &system_info::sqc_per_gpu},
    {"pipes_per_gpu", "pipes_per_gpu", &system_info::pipes_per_gpu},
    {"num_hbm_channels", "num_memory_channels", &system_info::num_hbm_channels},
    {"hbm_bw", "hbmBW", &system_info::hbm_bw, "GB/s"},
    {"vgprs_per_count", "vgprs_per_count", &system_info::vgprs_per_count},
    {"sa_per_se", "sa_per_se", &system_info::sa_per_se},
    {"num_gl1c", "num_gl1c", &system_info::num_gl1c},
}};

/// Profilers, HIP and the SDK all give 0 for a figure that they do not know.
inline std::optional<double> if_positive(double value) {
  return value > 0 ? std::optional{value} : std::nullopt;
}

/// Their number if there is none of that name.
constexpr std::size_t spec_position(std::string_view name) {
  std::size_t at = 0;
  while (at < spec_fields.size() && name != spec_fields[at].name && name != spec_fields[at].other_name) ++at;
  return at;
}

constexpr const spec_field* find_spec_field(std::string_view name) {
  const std::size_t at = spec_position(name);
  return at < spec_fields.size() ? &spec_fields[at] : nullptr;
}

/// Whether `$name` means something.
constexpr bool is_variable(std::string_view name) {
  for (const auto variable : derived_variables) {
    if (name == variable) return true;
  }
  return spec_position(name) < spec_fields.size();
}

}  // namespace detail
}  // namespace wavemeter
