#pragma once

// What the roofline and the advice share: a few values for each kernel of a selection.

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/eval/compiler.hpp>

#include <span>
#include <vector>

namespace wavemeter::detail {

/// A kernel's part of a selection.
struct kernel_rows {
  kernel_id id;
  row_set rows;
  /// Percent of the selection's time.
  result time_share;
};

/// The `most` kernels that take the most time in the selection, or all for 0, in that order.
std::vector<kernel_rows> hottest_kernels(const selection& dispatches, std::size_t most);

/// A compiler for the profile's columns, with counts per kernel.
compiler compiler_for(const any_profile& profile, const definitions& keys, averaging average);

/// The scalars `outputs` for each kernel, in one reading of the profile. Takes the compiler's nodes.
std::vector<std::vector<result>> evaluate_per_kernel(compiler& compiled, std::vector<node_id> outputs,
                                                     const any_profile& profile,
                                                     std::span<const kernel_rows> kernels,
                                                     const execution& how);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/per_kernel.ipp>
#endif
