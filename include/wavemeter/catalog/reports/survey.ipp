#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/catalog/survey.hpp>

#include <algorithm>
#include <set>
#include <span>
#include <utility>

namespace wavemeter {
namespace detail {

inline constexpr std::size_t max_survey_groups = 1000;

inline std::vector<launch_history> launch_histories(const selection& dispatches) {
  constexpr std::size_t most_steps = 100;
  const table& data = table_of(dispatches.profile());
  const std::vector<double> times = data.durations();
  if (times.empty()) return {};
  std::vector<std::vector<row_index>> timed(data.kernel_names().size());
  rows_of(dispatches).for_each([&](row_index row) {
    if (!is_missing(times[row])) timed[data.kernel(row).value].push_back(row);
  });

  const auto is_shorter = [&](row_index a, row_index b) { return times[a] < times[b]; };
  std::vector<launch_history> histories;
  for (std::vector<row_index>& rows : timed) {
    launch_history& history = histories.emplace_back(launch_history{.launches = rows.size()});
    if (rows.empty()) continue;
    history.launches_per_step = (rows.size() + most_steps - 1) / most_steps;
    for (std::size_t first = 0; first < rows.size(); first += history.launches_per_step) {
      const auto step =
          std::span{rows}.subspan(first, std::min(history.launches_per_step, rows.size() - first));
      const row_index slowest = *std::max_element(step.begin(), step.end(), is_shorter);
      history.steps.push_back(
          {times[*std::min_element(step.begin(), step.end(), is_shorter)], times[slowest], data.id(slowest)});
    }
    const auto middle = rows.begin() + static_cast<std::ptrdiff_t>(rows.size() / 2);
    std::nth_element(rows.begin(), middle, rows.end(), is_shorter);
    const row_index below =
        rows.size() % 2 == 0 ? *std::max_element(rows.begin(), middle, is_shorter) : *middle;
    history.median = (times[below] + times[*middle]) / 2;
  }
  return histories;
}

inline std::vector<std::string> keys_shown(const survey& run) {
  std::set<std::string> keys;
  const auto add_evidence = [&](const finding& found) {
    for (const evidence& metric : found.metrics) keys.insert(metric.key);
  };
  for (const kernel_advice& kernel : run.advised.kernels) {
    if (kernel.bound) add_evidence(*kernel.bound);
    for (const finding& found : kernel.findings) add_evidence(found);
    for (const advice_table& sheet : kernel.tables) {
      for (const advice_row& row : sheet.rows) keys.insert(row.keys.begin(), row.keys.end());
    }
  }
  for (const kernel_timing& kernel : run.whole.timings) {
    for (const time_cause& cause : kernel.causes) keys.insert(cause.key);
  }
  return {keys.begin(), keys.end()};
}

inline std::vector<explanation> definitions_in(const survey& run, const any_profile& profile,
                                               const analyze_options& options) {
  const catalog_model& model = model_or_builtin(options.metrics);
  auto blocks = choose_counters(model, table_of(profile).columns(), options.blocks, {}).other_blocks;
  [[maybe_unused]] const annotation_tables without_formulas{model, blocks};
  const explain_options how{
      .blocks = blocks.value_or(std::vector<std::string>{}), .per = options.per, .metrics = options.metrics};
  return definitions_of(profile.schema(), how, blocks.has_value(), keys_shown(run));
}

}  // namespace detail

WAVEMETER_INLINE survey take_survey(const selection& dispatches, const analyze_options& options) {
  using detail::max_survey_groups;
  const detail::kept_workers workers{options.run.threads};
  const any_profile& profile = dispatches.profile();
  survey out{.warnings = {profile.warnings().begin(), profile.warnings().end()}, .blocks = options.blocks};
  analyze_options each = options;
  each.by = grouping::none;
  each.sort.clear();
  each.top = 0;
  detail::report_findings whole = detail::run_report(
      dispatches, each, {.panels = true, .overview = true, .counters = true, .advised_kernels = 0});
  out.whole = std::move(whole.tables);
  out.advised = std::move(whole.advised);

  each = options;
  if (each.by == grouping::none) each.by = grouping::kernel;
  // Any kernel can be another's baseline.
  each.for_comparison = true;
  const bool takes_the_first = each.sort.empty() && each.top == 0;
  if (!takes_the_first && (each.top == 0 || each.top > max_survey_groups)) each.top = max_survey_groups;
  selection shown = dispatches;
  std::size_t cut = 0;
  if (takes_the_first && (each.by != grouping::kernel || profile.kernel_names().size() > max_survey_groups)) {
    std::vector<detail::row_set> groups =
        detail::group_rows(table_of(profile), rows_of(dispatches), each.by).rows;
    cut = groups.size() - std::min(groups.size(), max_survey_groups);
    groups.resize(groups.size() - cut);
    shown = {profile, detail::merged_rows(groups)};
  }
  detail::side_by_side(
      options.run.threads,
      [&] { out.groups = detail::run_report(shown, each, {.panels = true, .counters = true}).tables; },
      [&] { out.histories = detail::launch_histories(dispatches); },
      [&] { out.definitions = detail::definitions_in(out, profile, options); });
  out.group_count = out.groups.groups.size() + out.groups.groups_left_out + cut;
  return out;
}

}  // namespace wavemeter
