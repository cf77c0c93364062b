#pragma once

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/explain.hpp>
#include <wavemeter/catalog/report.hpp>

#include <string>
#include <vector>

namespace wavemeter {

/// The times of some consecutive launches of a kernel, in nanoseconds.
struct launch_step {
  double shortest = 0;
  double longest = 0;
  dispatch_id slowest{};
};

/// How long a kernel's selected launches took, in their order. Those without a time are left out.
struct launch_history {
  std::size_t launches = 0;
  /// In nanoseconds.
  double median = 0;
  /// More than one where there would be over 100 steps. The last step may have fewer.
  std::size_t launches_per_step = 1;
  std::vector<launch_step> steps{};
};

/// All that the HTML page shows of one run.
struct survey {
  /// Over all the selected dispatches.
  report whole{};
  /// What the page's picker offers: by kernel, unless the options name another grouping. It has only the
  /// tables by group, and leaves the kernels' timings to `whole`.
  report groups{};
  /// How many groups the selection has. The report holds no more than 1,000, which bounds its memory.
  std::size_t group_count = 0;
  /// For every kernel.
  advice advised{};
  /// From reading the profile. The reports have them too.
  std::vector<std::string> warnings{};
  /// By `kernel_id`; empty for a profile without times.
  std::vector<launch_history> histories{};
  /// Those of the metrics in the reports and of the values in the advice.
  std::vector<explanation> definitions{};
  /// Those of the options.
  std::vector<std::string> blocks{};
};

/// Analyzes the dispatches together and by group, and applies the rules of advice. With `for_comparison`, a
/// page of several runs can explain each kernel's change in time.
survey take_survey(const selection& dispatches, const analyze_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/survey.ipp>
#endif
