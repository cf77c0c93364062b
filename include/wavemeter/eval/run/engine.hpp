#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/data/row_set.hpp>
#include <wavemeter/data/table.hpp>
#include <wavemeter/eval/compile/program.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>
#include <wavemeter/eval/run/stage_summary.hpp>

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// A program's kernel outputs over one kernel's dispatches.
struct kernel_outcome {
  kernel_id id{};
  std::size_t dispatches = 0;
  std::vector<result> values{};
};

/// Runs `code` over each group of rows, and hands each group's outcome to `deliver`, which workers call at
/// the same time for different groups. Returns the kernel outputs, if it has any, over all the groups
/// together, in the order of the kernels' ids. The bits do not depend on the number of threads.
std::vector<kernel_outcome> run_groups(const program& code, const table& data,
                                       std::span<const row_set> groups, const execution& how,
                                       const std::function<void(std::size_t group, outcome values)>& deliver);

/// The outcome over one group of rows.
outcome run_program(const program& code, const table& data, const row_set& rows, const execution& how = {});

/// Runs the first stage alone. Such summaries from several tables can be merged and then completed.
stage_summary summarize_first_stage(const program& code, const table& data, const row_set& rows,
                                    const execution& how = {});

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/run/engine.ipp>
#endif
