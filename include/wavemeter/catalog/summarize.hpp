#pragma once

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/catalog/roofline.hpp>
#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/eval/summary.hpp>

#include <span>
#include <string>
#include <vector>

// Ties recorders and summaries to the catalogue, to panels and to profiles.

namespace wavemeter {

/// A recorder for an arch that is known only at run time, such as `*find_schema(system.gpu_arch)`.
any_recorder record_formulas(const schema_info& schema, std::span<const any_formula> formulas,
                             const recorder_options& options = {});

/// A recorder of whole panels, whose `results()` go to `to_report`, `roofline` and `advise`.
/// `collected` is as in `recorder_options`.
any_recorder record_panels(const schema_info& schema, const system_info& system,
                           const analyze_options& options = {}, std::span<const std::string> collected = {});

/// A summary of the dispatches for panels, which merges with those of like profiles and goes to `to_report`.
summary summarize(const selection& dispatches, const analyze_options& options = {});

/// The same for formulas, whose results are the summary's `values()`.
summary summarize_formulas(std::span<const any_formula> formulas, const selection& dispatches,
                           const evaluate_options& options = {});

/// The panels of a summary from `record_panels` or `summarize`: for all dispatches, or `by` kernel, in order
/// of first mention. It has no list of dispatches, no table of the system, and no median in its list of
/// kernels.
report to_report(const summary& gathered, grouping by);
/// The same, grouped as the option `by` said when the summary was gathered.
report to_report(const summary& gathered);

namespace detail {

struct compile_context;
struct recording;

/// What `record_panels` and `summarize` compile.
std::shared_ptr<const recording> panel_recording(const compile_context& names,
                                                 const analyze_options& options);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/summarize.ipp>
#endif
