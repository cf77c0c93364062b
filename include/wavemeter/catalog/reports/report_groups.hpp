#pragma once

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/eval/compile/program_builder.hpp>
#include <wavemeter/eval/run/engine.hpp>
#include <wavemeter/parse/formula.hpp>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// The groups of a report, in its order.
struct chosen_groups {
  std::vector<report_group> described{};
  std::vector<row_set> rows{};
  std::string sorted_by{};
  std::size_t left_out = 0;
};

inline void describe_launches(chosen_groups& groups, const table& data, bool by_dispatch) {
  const std::vector<double> grids = data.values("Grid_Size");
  const std::vector<double> workgroups = data.values("Workgroup_Size");
  const std::vector<double> times = by_dispatch ? data.durations() : std::vector<double>{};
  for (std::size_t i = 0; i < groups.rows.size(); ++i) {
    const row_index row = groups.rows[i].front();
    const auto in = [row](const std::vector<double>& column) {
      return column.empty() || is_missing(column[row]) ? std::nullopt : std::optional{column[row]};
    };
    group_launch launch{.kernel = data.kernel(row),
                        .grid_size = in(grids),
                        .workgroup_size = in(workgroups),
                        .duration = in(times)};
    if (by_dispatch) {
      launch.dispatch = data.id(row);
      launch.gpu = data.gpu(row);
      launch.node = data.node_names()[data.node(row)];
    }
    groups.described[i].launch = std::move(launch);
  }
}

inline std::vector<result> values_to_sort_by(std::span<const row_set> groups, const postfix& formula,
                                             const table& data, const compile_context& names,
                                             const execution& how) {
  std::vector<result> values(groups.size());
  program_builder code{names};
  code.add_formula(formula);
  run_groups(std::move(code).finish(), data, groups, {.threads = how.threads},
             [&](std::size_t group, outcome found) { values[group] = std::move(found.values.front()); });
  if (!values.empty() && std::ranges::none_of(values, &result::has_value))
    throw error{concat("no group has a value of ", formula.text(), " to sort by: ", values.front().why())};
  return values;
}

/// Sorting reads only what its formula does, so the report is worked out for the kept groups alone.
inline chosen_groups choose_groups(const selection& dispatches, const compile_context& names,
                                   const analyze_options& options) {
  const table& data = table_of(dispatches.profile());
  row_groups all = group_rows(data, rows_of(dispatches), options.by);
  chosen_groups out{.sorted_by = options.sort.empty() && options.top != 0 ? "SUM(Duration)" : options.sort};
  std::vector<result> values(all.rows.size());
  std::vector<std::size_t> order(all.rows.size());
  std::iota(order.begin(), order.end(), 0);
  if (!out.sorted_by.empty()) {
    if (options.by == grouping::none)
      throw error{"only groups can be sorted or cut short", error_kind::usage};
    values = values_to_sort_by(all.rows, code_of(runtime(out.sorted_by)), data, names, options.run);
    // The largest first, and those without a value last.
    sort_stably(order,
                [&](std::size_t a, std::size_t b) { return values[a] && !(*values[a] <= *values[b]); });
  }
  if (options.top != 0 && options.top < order.size()) order.resize(options.top);
  out.left_out = all.rows.size() - order.size();

  for (const std::size_t i : order) {
    out.described.push_back(
        {.name = std::move(all.names[i]), .dispatches = all.rows[i].size(), .sort_value = values[i]});
    if (options.by == grouping::kernel) out.described.back().kernel = data.kernel(all.rows[i].front());
    out.rows.push_back(std::move(all.rows[i]));
  }
  if (options.by == grouping::dispatch || options.by == grouping::grid)
    describe_launches(out, data, options.by == grouping::dispatch);
  return out;
}

}  // namespace wavemeter::detail
