#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/schema/gpu_model.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// The published figures of a model such as "MI300X". An unknown model is an error that lists the known.
system_info system_of_gpu(std::string_view model);

namespace detail {

/// The row that a name such as "mi300x", "MI300X_A1" or "AMD Instinct MI300X" stands for, or null.
const gpu_model* find_gpu_model(std::string_view name);

/// "gfx90a" from "GFX90A:sramecc+:xnack-".
std::string plain_arch(std::string_view written);

/// What the user says about the machine: the fields of `load_options` with the same names.
struct system_overrides {
  std::string_view arch{};
  std::string_view gpu{};
  std::string_view specs_correction{};
};

/// Corrects `system` and fills its unknown fields, from the overrides, the GPU table and the defaults.
/// Appends to `notes` what the table gave.
void complete_system(system_info& system, const system_overrides& overrides, std::vector<std::string>& notes);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/machine/system.ipp>
#endif
