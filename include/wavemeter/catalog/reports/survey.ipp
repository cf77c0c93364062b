#pragma once

#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/catalog/survey.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace wavemeter {
namespace detail {

inline constexpr std::size_t max_survey_groups = 250;

}  // namespace detail

WAVEMETER_INLINE survey take_survey(const selection& dispatches, const analyze_options& options) {
  const any_profile& profile = dispatches.profile();
  survey out{.warnings = {profile.warnings().begin(), profile.warnings().end()}};
  analyze_options each = options;
  each.by = grouping::none;
  each.sort.clear();
  each.top = 0;
  detail::report_contents contents{
      .panels = true, .overview = true, .counters = true, .advised_kernels = detail::max_survey_groups};
  detail::report_findings whole = detail::run_report(dispatches, each, contents);
  out.whole = std::move(whole.tables);
  out.advised = std::move(whole.advised);

  each.by = options.by == grouping::none ? grouping::kernel : options.by;
  std::vector<detail::row_set> groups =
      detail::group_rows(table_of(profile), rows_of(dispatches), each.by).rows;
  out.group_count = groups.size();
  groups.resize(std::min(groups.size(), detail::max_survey_groups));
  contents = {.panels = true, .counters = contents.counters};
  out.groups = detail::run_report({profile, detail::merged_rows(groups)}, each, contents).tables;
  return out;
}

}  // namespace wavemeter
