#pragma once

#include <wavemeter/arch/generated/gpus.hpp>
#include <wavemeter/arch/system_check.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/compile/compiler.hpp>
#include <wavemeter/read/machine/repairs.hpp>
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
      throw error{concat('\'', overrides.arch, "' is not an arch such as ", gpu_models.front().gpu_arch,
                         find_gpu_model(arch) != nullptr ? "; --gpu takes a model" : ""),
                  error_kind::usage};
    }
    if (!system.gpu_arch.empty() && system.gpu_arch != arch) throw conflict(concat("arch ", arch));
    system.gpu_arch = arch;
  }
  if (overrides.gpu.empty()) return;
  const gpu_model& row = named_gpu_model(overrides.gpu);
  if (!system.gpu_arch.empty() && !are_alike_archs(system.gpu_arch, row.gpu_arch))
    throw conflict(concat("GPU ", row.model, " (", row.gpu_arch, ')'));
  system.gpu_model = row.model;
}

inline void fill_from_table(system_info& system, const gpu_model& row, std::vector<std::string>& notes) {
  if (system.gpu_model.empty()) system.gpu_model = row.model;
  const std::array<std::pair<std::string_view, double>, 10> figures{
      {{"hbm_bw", row.hbm_bw / memory_partitions(system).value_or(1)},
       {"max_mclk", row.max_mclk},
       {"max_sclk", row.max_sclk},
       {"cu_per_gpu", row.cu_per_gpu},
       {"se_per_gpu", row.se_per_gpu},
       {"num_xcd", row.num_xcd},
       {"total_l2_chan", row.total_l2_chan},
       {"max_waves_per_cu", row.max_waves_per_cu},
       {"simd_per_cu", row.simd_per_cu},
       {"wave_size", row.wave_size}}};
  std::vector<std::string> filled;
  for (const auto& [name, value] : figures) {
    std::optional<double>& field = system.*find_spec_field(name)->member;
    if (field || value == 0 || (name == "hbm_bw" && hbm_bandwidth(system))) continue;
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
    channels = implied_channels(system.gpu_arch, *stated.hbm_bw, *stated.max_mclk);
  if (!channels && row != nullptr) channels = channels_of_model(*row) / memory_partitions(system).value_or(1);
  if (!system.max_mclk && row != nullptr) system.max_mclk = row->max_mclk;
  if (channels && system.max_mclk) system.hbm_bw = memory_peak(system.gpu_arch, *system.max_mclk, *channels);
}

WAVEMETER_INLINE void complete_system(system_info& system, const system_overrides& overrides,
                                      std::vector<std::string>& notes) {
  const system_info given = corrected({.details = system.details}, overrides.specs_correction);
  const auto with_overrides = [&](const system_info& stated) {
    system_info changed = corrected(stated, overrides.specs_correction);
    take_arch(changed, overrides);
    return changed;
  };
  const system_info named = with_overrides(system);
  const bool model_given = !overrides.gpu.empty() || !given.gpu_model.empty();
  const gpu_model* row = model_given ? nullptr : model_of_chip(named);
  if (row == nullptr) row = find_gpu_model(named.gpu_model);

  // A repair that the user's correction replaces needs no word.
  std::vector<std::string> unsaid;
  repair_xcd_count(system, notes);
  repair_memory_clock(system, model_of_memory(row, named.gpu_arch),
                      given.max_mclk || given.hbm_bw ? unsaid : notes);
  const bool peak_given = given.hbm_bw || given.num_hbm_channels;
  if (row != nullptr) repair_memory_channels(system, *row, peak_given ? unsaid : notes);
  if (row != nullptr && !peak_given && !system.hbm_bw) warn_of_partition(system, *row, notes);
  const system_info stated = std::exchange(system, with_overrides(system));

  if (row != nullptr && system.gpu_arch.empty()) system.gpu_arch = row->gpu_arch;
  if ((given.max_mclk || given.num_hbm_channels) && !given.hbm_bw)
    recompute_bandwidth(system, stated, row != nullptr && row->hbm_bw != 0 ? row : nullptr);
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
