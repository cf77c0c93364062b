#pragma once

// A roofline without counters, from the operations and bytes that a benchmark counts itself.

#include <wavemeter/catalog/roofline_model.hpp>
#include <wavemeter/eval/summary.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// What a kernel did, in one launch or in all together. A figure that is left empty is unknown.
struct kernel_work {
  std::string name{};
  std::optional<double> operations{};
  std::optional<double> bytes{};
  std::optional<double> nanoseconds{};
  /// If not empty, it stands in for that of `work_options`.
  std::string pipeline{};
};

/// Which ceilings counted work stands under.
struct work_options {
  /// For the theoretical ceilings, as from `system_of_gpu`.
  system_info system{};
  /// What does the operations: a compute ceiling such as "MFMA F16", or a data type such as "FP64" for the
  /// first ceiling that has it, which is the vector unit's if there is one. If empty, "VALU F32".
  std::string pipeline{};
  /// What moves the bytes: "HBM", "L2", "L1" or "LDS". If empty, "HBM".
  std::string level{};
  /// Your own ceilings, in GB/s and GFLOP/s, by the same names. They replace the theoretical ones.
  std::map<std::string, double> measured{};
};

/// Each kernel's totals, from a summary whose formulas have the `sum` of these two counters and of
/// `Duration`. A total is empty unless every launch of the kernel had a value.
std::vector<kernel_work> work_of(const summary& gathered, std::string_view operations = "FLOPS",
                                 std::string_view bytes = "BYTES");

/// A point for each kernel. Where a figure or a ceiling is unknown so is the bound, and `percent_of_roof`
/// says why.
roofline_model roofline_of_work(const std::vector<kernel_work>& kernels, const work_options& options);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/kernels/work.ipp>
#endif
