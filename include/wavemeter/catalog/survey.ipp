#pragma once

#include <wavemeter/catalog/survey.hpp>

#include <algorithm>
#include <span>

namespace wavemeter {
namespace detail {

inline constexpr std::size_t max_survey_groups = 250;

inline row_set merged_rows(std::span<const row_set> groups) {
  std::vector<row_index> rows;
  for (const row_set& group : groups) group.for_each([&](row_index row) { rows.push_back(row); });
  std::sort(rows.begin(), rows.end());
  row_set out;
  for (const row_index row : rows) out.append(row);
  return out;
}

}  // namespace detail

WAVEMETER_INLINE survey take_survey(const selection& dispatches, const analyze_options& options) {
  const any_profile& profile = dispatches.profile();
  survey out{.warnings = {profile.warnings().begin(), profile.warnings().end()}};
  analyze_options each = options;
  each.by = grouping::none;
  out.whole = analyze(dispatches, each);

  each.by = options.by == grouping::none ? grouping::kernel : options.by;
  std::vector<detail::row_set> groups =
      detail::group_rows(table_of(profile), rows_of(dispatches), each.by).rows;
  out.group_count = groups.size();
  groups.resize(std::min(groups.size(), detail::max_survey_groups));
  out.groups = analyze({profile, detail::merged_rows(groups)}, each);
  std::erase_if(out.groups.tables, [](const report_table& table) { return !table.grouped; });
  out.groups.roofline.reset();

  out.advised = advise(dispatches, {.listed = detail::max_survey_groups,
                                    .average = options.average,
                                    .metrics = options.metrics,
                                    .run = options.run});
  return out;
}

}  // namespace wavemeter
