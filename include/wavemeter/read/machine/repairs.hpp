#pragma once

#include <wavemeter/arch/generated/formulas.hpp>
#include <wavemeter/arch/generated/gpus.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/compile/compiler.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

// What profilers are known to write wrongly about a GPU, put right from the GPU table.

/// Where models share a chip, their CUs tell them apart.
inline const gpu_model* model_of_chip(const system_info& system) {
  const gpu_model* found = nullptr;
  std::size_t models = 0;
  for (const gpu_model& row : gpu_models) {
    if (!system.gpu_chip_id || std::ranges::count(row.chip_ids, *system.gpu_chip_id) == 0) continue;
    if (system.cu_per_gpu == row.cu_per_gpu) return &row;
    found = &row;
    ++models;
  }
  return models == 1 ? found : nullptr;
}

inline void fill_defaults(system_info& system) {
  for (const system_default& rule : system_defaults) {
    std::optional<double>& field = system.*find_spec_field(rule.field)->member;
    if (field || !system.gpu_arch.starts_with(rule.arch_prefix)) continue;
    if (const result figure = system_figure(to_postfix(rule.steps), system)) field = *figure;
  }
}

/// In GB/s. What a channel moves per clock depends on the arch.
inline double memory_peak(std::string_view arch, double clock, double channels) {
  system_info system{.gpu_arch = std::string{arch}, .max_mclk = clock, .num_hbm_channels = channels};
  fill_defaults(system);
  return *hbm_bandwidth(system);
}

inline double implied_channels(std::string_view arch, double bandwidth, double clock) {
  return std::round(bandwidth / memory_peak(arch, clock, 1));
}

inline double channels_of_model(const gpu_model& model) {
  return implied_channels(model.gpu_arch, model.hbm_bw, model.max_mclk);
}

/// Profilers that do not know a model describe it as one XCD, which makes utilisations many times too low.
inline void repair_xcd_count(system_info& system, std::vector<std::string>& notes) {
  const gpu_model* row = model_of_chip(system);
  if (row == nullptr || system.cu_per_gpu != row->cu_per_gpu) return;
  if (system.num_xcd.value_or(row->num_xcd) == row->num_xcd) return;
  notes.push_back(concat("the profile says num_xcd is ", *system.num_xcd,
                         ", but its chip id and CU count are ", "those of a whole ", row->model,
                         "; using num_xcd ", row->num_xcd, ", total_l2_chan ", row->total_l2_chan,
                         " and hbm_bw ", row->hbm_bw));
  system.num_xcd = row->num_xcd;
  system.total_l2_chan = row->total_l2_chan;
  system.hbm_bw = if_positive(row->hbm_bw);
  if (system.num_hbm_channels && row->hbm_bw != 0) system.num_hbm_channels = channels_of_model(*row);
}

/// N of the memory mode NPSN, if the profile names one: each partition has one Nth of the HBM channels.
inline std::optional<double> memory_partitions(const system_info& system) {
  for (const auto& [name, text] : system.details) {
    const std::string mode = to_upper(trim(text));
    if (header_key(name) != "MEMORY_PARTITION" || !mode.starts_with("NPS")) continue;
    if (const auto count = parse_count(mode.substr(3)); count.value_or(0) > 0)
      return static_cast<double>(*count);
  }
  return std::nullopt;
}

/// The model itself, or else one of the arch if they all have the same memory. Null if the table does not
/// know it.
inline const gpu_model* model_of_memory(const gpu_model* model, std::string_view arch) {
  if (model != nullptr) return model->hbm_bw != 0 ? model : nullptr;
  for (const gpu_model& row : gpu_models) {
    if (row.gpu_arch != arch) continue;
    if (row.hbm_bw == 0) return nullptr;
    if (model != nullptr && (row.max_mclk != model->max_mclk || row.hbm_bw != model->hbm_bw)) return nullptr;
    model = &row;
  }
  return model;
}

/// Some profilers stored the shader clock, or a temperature, as the memory clock. `memory` may be null.
inline void repair_memory_clock(system_info& system, const gpu_model* memory,
                                std::vector<std::string>& notes) {
  // No HBM runs this slowly, and no GPU this hot.
  constexpr double least_clock = 200;
  if (!system.max_mclk || (memory != nullptr && system.max_mclk == memory->max_mclk)) return;
  const bool is_shader_clock = system.max_mclk == system.max_sclk;
  if (!is_shader_clock && *system.max_mclk >= (memory != nullptr ? memory->max_mclk / 2 : least_clock))
    return;

  const std::string fault = fmt::format(
      "the profile says max_mclk is {}, which {}", exact_number(*system.max_mclk),
      is_shader_clock ? "is the shader clock" : "is too low for a memory clock, and may be a temperature");
  if (system.cur_mclk == system.max_mclk) system.cur_mclk.reset();
  system.max_mclk.reset();
  system.hbm_bw.reset();
  if (memory == nullptr) {
    notes.push_back(fault + "; the HBM peak is unknown until --gpu names the model");
    return;
  }
  system.max_mclk = memory->max_mclk;
  system.hbm_bw = memory->hbm_bw / memory_partitions(system).value_or(1);
  notes.push_back(fmt::format("{}; using the GPU table's max_mclk {} and hbm_bw {}", fault,
                              exact_number(*system.max_mclk), exact_number(*system.hbm_bw)));
}

/// Profilers have miscounted the HBM channels of some models, and have not divided them among partitions.
inline void repair_memory_channels(system_info& system, const gpu_model& model,
                                   std::vector<std::string>& notes) {
  const std::optional<double> partitions = memory_partitions(system);
  if (model.hbm_bw == 0 || (!partitions && !system.num_hbm_channels)) return;
  const double channels = channels_of_model(model) / partitions.value_or(1);
  system_info completed = system;
  fill_defaults(completed);
  const result stated = hbm_bandwidth(completed);
  const double peak = memory_peak(model.gpu_arch, system.max_mclk.value_or(model.max_mclk), channels);
  // Without a mode, a stated peak is not a profiler's own arithmetic, and stays.
  const bool corrects_peak =
      stated && std::abs(*stated - peak) > 0.01 * peak && (partitions || !system.hbm_bw);
  const bool corrects_count = system.num_hbm_channels.value_or(channels) != channels;
  if (!corrects_peak && !corrects_count) return;

  std::string note =
      fmt::format("an {}{} has {} HBM channels", model.model,
                  partitions ? fmt::format(" in memory mode NPS{}", *partitions) : "", channels);
  if (corrects_count) note += fmt::format(", not the profile's {}", exact_number(*system.num_hbm_channels));
  if (corrects_peak) note += fmt::format("; its peak is {:.1f} GB/s, not {:.1f}", peak, *stated);
  notes.push_back(std::move(note));
  system.num_hbm_channels = channels;
  if (corrects_peak && system.hbm_bw) system.hbm_bw = peak;
}

/// For a system whose HBM peak is about to come from the GPU table.
inline void warn_of_partition(const system_info& system, const gpu_model& model,
                              std::vector<std::string>& notes) {
  if (memory_partitions(system) || system.num_xcd.value_or(model.num_xcd) >= model.num_xcd) return;
  notes.push_back(fmt::format(
      "the GPU is a partition, with {} of an {}'s {} XCDs, and the profile does not name its memory mode. "
      "The HBM peak is the whole GPU's; in mode NPS2 or NPS4 it is a half or a quarter of that, which "
      "--specs-correction hbm_bw:N sets",
      exact_number(*system.num_xcd), model.model, model.num_xcd));
}

}  // namespace wavemeter::detail
