#pragma once

#include <wavemeter/arch/generated/gpus.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/system.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace wavemeter {
namespace detail {

WAVEMETER_INLINE const gpu_model* find_gpu_model(std::string_view name) {
  for (const std::string_view word : split(name.substr(0, name.find('_')), ' ')) {
    for (const gpu_model& row : gpu_models) {
      if (equal_ignoring_case(word, row.model)) return &row;
    }
  }
  return nullptr;
}

WAVEMETER_INLINE std::string plain_arch(std::string_view written) {
  std::string arch{trim(written.substr(0, written.find(':')))};
  for (char& c : arch) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return arch;
}

inline const gpu_model& named_gpu_model(std::string_view name) {
  if (const gpu_model* row = find_gpu_model(name)) return *row;
  std::vector<std::string> known;
  known.reserve(gpu_models.size());
  for (const gpu_model& row : gpu_models) known.emplace_back(row.model);
  throw error{concat("unknown GPU model '", name, "'; the known ones are ", join(known, ", ")),
              error_kind::usage};
}

inline const gpu_model* model_of_chip(std::optional<double> chip_id) {
  for (const gpu_model& row : gpu_models) {
    for (const unsigned id : row.chip_ids) {
      if (id != 0 && chip_id == id) return &row;
    }
  }
  return nullptr;
}

inline double implied_channels(double bandwidth, double clock) {
  return std::round(bandwidth / clock * 1000 / 32);
}

inline void correct_field(system_info& into, std::string_view name, std::string_view value) {
  const auto named = [&](std::string_view known) { return equal_ignoring_case(name, known); };
  if (named("gpu_arch") || named("gpu_soc")) {
    into.gpu_arch = plain_arch(value);
    return;
  }
  if (named("gpu_model")) {
    into.gpu_model = value;
    return;
  }
  nearest_name nearest{name};
  for (const spec_field& field : spec_fields) {
    nearest.consider(field.name);
    if (!named(field.name) && !named(field.other_name)) continue;
    into.*field.member = parse_number(value);
    if ((into.*field.member).value_or(0) > 0) return;
    throw error{concat("the correction of ", name, " must be a positive number, not '", value, '\''),
                error_kind::usage};
  }
  for (auto& [detail_name, text] : into.details) {
    if (!named(detail_name)) continue;
    text = value;
    return;
  }
  throw error{concat("there is no system field '", name, "' to correct", nearest.suggestion()),
              error_kind::usage};
}

inline system_info corrected(system_info system, std::string_view corrections) {
  for (const std::string_view item : split(corrections, ',')) {
    if (trim(item).empty()) continue;
    const std::size_t colon = item.find(':');
    if (colon == std::string_view::npos) {
      throw error{concat("the correction '", trim(item), "' is not written field:value, as in max_sclk:1700"),
                  error_kind::usage};
    }
    correct_field(system, trim(item.substr(0, colon)), trim(item.substr(colon + 1)));
  }
  return system;
}

inline void take_arch(system_info& system, const system_overrides& overrides) {
  const auto conflict = [&](std::string_view given) {
    return error{concat(given, " does not fit a profile of ", system.gpu_arch,
                        "; --specs-correction gpu_arch:ARCH overrules the profile"),
                 error_kind::usage};
  };
  if (!overrides.arch.empty()) {
    const std::string arch = plain_arch(overrides.arch);
    if (!arch.starts_with("gfx") || arch.size() < 6 || !std::ranges::all_of(arch, is_name_part)) {
      throw error{concat('\'', overrides.arch, "' is not an arch such as gfx942",
                         find_gpu_model(arch) != nullptr ? "; --gpu takes a model" : ""),
                  error_kind::usage};
    }
    if (!system.gpu_arch.empty() && system.gpu_arch != arch) throw conflict(concat("arch ", arch));
    system.gpu_arch = arch;
  }
  if (overrides.gpu.empty()) return;
  const gpu_model& row = named_gpu_model(overrides.gpu);
  // Early MI300 boards are gfx940 and gfx941.
  const bool same_family = system.gpu_arch.starts_with("gfx94") && row.gpu_arch.starts_with("gfx94");
  if (!system.gpu_arch.empty() && system.gpu_arch != row.gpu_arch && !same_family)
    throw conflict(concat("GPU ", row.model, " (", row.gpu_arch, ')'));
  system.gpu_model = row.model;
}

/// Profilers that do not know a model describe it as one XCD, which makes utilisations many times too low.
inline void repair_xcd_count(system_info& system, std::vector<std::string>& notes) {
  const gpu_model* row = model_of_chip(system.gpu_chip_id);
  if (row == nullptr || system.cu_per_gpu != row->cu_per_gpu) return;
  if (system.num_xcd.value_or(row->num_xcd) == row->num_xcd) return;
  notes.push_back(concat("the profile says num_xcd is ", *system.num_xcd,
                         ", but its chip id and CU count are ", "those of a whole ", row->model,
                         "; using num_xcd ", row->num_xcd, ", total_l2_chan ", row->total_l2_chan,
                         " and hbm_bw ", row->hbm_bw));
  system.num_xcd = row->num_xcd;
  system.total_l2_chan = row->total_l2_chan;
  system.hbm_bw = row->hbm_bw;
  if (system.num_hbm_channels) system.num_hbm_channels = implied_channels(row->hbm_bw, row->max_mclk);
}

inline void fill_defaults(system_info& system) {
  const auto fill = [](std::optional<double>& field, double value) { field = field.value_or(value); };
  const bool has_xcds = system.gpu_arch.starts_with("gfx94") || system.gpu_arch.starts_with("gfx95");
  fill(system.lds_banks_per_cu, 32);
  fill(system.pipes_per_gpu, 4);
  if (system.gpu_arch.starts_with("gfx90") || system.gpu_arch.starts_with("gfx11")) fill(system.num_xcd, 1);
  if (has_xcds && system.num_xcd) fill(system.total_l2_chan, 16 * *system.num_xcd);
  if (system.cu_per_gpu && system.se_per_gpu)
    fill(system.sqc_per_gpu, std::ceil(*system.cu_per_gpu / *system.se_per_gpu / 2) * *system.se_per_gpu);
}

inline void fill_from_table(system_info& system, const gpu_model& row, std::vector<std::string>& notes) {
  if (system.gpu_model.empty()) system.gpu_model = row.model;
  const std::array<std::pair<std::string_view, double>, 10> figures{
      {{"hbm_bw", row.hbm_bw},
       {"max_mclk", row.max_mclk},
       {"max_sclk", row.max_sclk},
       {"cu_per_gpu", row.cu_per_gpu},
       {"se_per_gpu", row.se_per_gpu},
       {"num_xcd", row.num_xcd},
       {"total_l2_chan", row.total_l2_chan},
       {"max_waves_per_cu", row.max_waves_per_cu},
       {"simd_per_cu", 4},
       {"wave_size", 64}}};
  std::vector<std::string> filled;
  for (const auto& [name, value] : figures) {
    std::optional<double>& field = system.*find_spec_field(name)->member;
    if (field || (name == "hbm_bw" && hbm_bandwidth(system))) continue;
    field = value;
    filled.push_back(concat(name, ' ', value));
  }
  if (!filled.empty())
    notes.push_back(
        concat("not in the profile, so taken from the GPU table's ", row.model, ": ", join(filled, ", ")));
}

/// `stated` is the system before the corrections, whose bandwidth and clock imply a channel count.
inline void recompute_bandwidth(system_info& system, const system_info& stated, const gpu_model* row) {
  std::optional<double> channels = system.num_hbm_channels;
  if (!channels && stated.hbm_bw && stated.max_mclk)
    channels = implied_channels(*stated.hbm_bw, *stated.max_mclk);
  if (!channels && row != nullptr) channels = implied_channels(row->hbm_bw, row->max_mclk);
  if (!system.max_mclk && row != nullptr) system.max_mclk = row->max_mclk;
  if (channels && system.max_mclk) system.hbm_bw = *system.max_mclk / 1000 * 32 * *channels;
}

WAVEMETER_INLINE void complete_system(system_info& system, const system_overrides& overrides,
                                      std::vector<std::string>& notes) {
  const system_info given = corrected({.details = system.details}, overrides.specs_correction);
  repair_xcd_count(system, notes);
  const system_info stated = system;
  system = corrected(system, overrides.specs_correction);
  take_arch(system, overrides);

  const bool model_given = !overrides.gpu.empty() || !given.gpu_model.empty();
  const gpu_model* row = model_given ? nullptr : model_of_chip(system.gpu_chip_id);
  if (row == nullptr) row = find_gpu_model(system.gpu_model);
  if (row != nullptr && system.gpu_arch.empty()) system.gpu_arch = row->gpu_arch;
  if ((given.max_mclk || given.num_hbm_channels) && !given.hbm_bw) recompute_bandwidth(system, stated, row);
  fill_defaults(system);
  if (row != nullptr) fill_from_table(system, *row, notes);
  fill_defaults(system);
}

}  // namespace detail

WAVEMETER_INLINE system_info system_of_gpu(std::string_view model) {
  system_info system{.gpu_model = std::string{detail::named_gpu_model(model).model}};
  std::vector<std::string> notes;
  detail::complete_system(system, {}, notes);
  return system;
}

}  // namespace wavemeter
