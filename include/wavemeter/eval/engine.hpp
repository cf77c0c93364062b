#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/data/column_source.hpp>
#include <wavemeter/data/row_set.hpp>
#include <wavemeter/eval/program.hpp>
#include <wavemeter/eval/scalar_values.hpp>
#include <wavemeter/eval/stage_summary.hpp>

#include <functional>
#include <span>

namespace wavemeter::detail {

/// Runs every stage of `code` over each group of rows, and hands each group's outcome to `deliver`, which
/// workers call at the same time for different groups. The bits do not depend on the number of threads.
void run_groups(const program& code, const column_source& source, std::span<const row_set> groups,
                const execution& how, const std::function<void(std::size_t group, outcome values)>& deliver);

/// The outcome over one group of rows.
outcome run_program(const program& code, const column_source& source, const row_set& rows,
                    const execution& how = {});

/// Runs stage `index` alone, given the scalars of the stages before it. Merge such summaries from several
/// tables, then pass the merged one to `scalar_values::complete_stage`.
stage_summary summarize_stage(const program& code, std::size_t index, const scalar_values& scalars,
                              const column_source& source, const row_set& rows, const execution& how = {});

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/engine.ipp>
#endif
