#pragma once

#include <wavemeter/catalog/counter_table.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/engine.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace wavemeter::detail {

inline bool describes_launch(std::string_view column) {
  const std::string name = to_upper(replace_all(column, "-", "_"));
  return !launch_field_name(column).empty() || std::ranges::count(split(bookkeeping_columns, ' '), name) != 0;
}

/// The first column of each counter; none if there are more than a handful.
inline std::vector<column_id> few_counters(const column_index& columns) {
  constexpr std::size_t most = 40;
  std::vector<column_id> counters;
  for (column_id id = 0; id < columns.columns().size(); ++id) {
    const std::string& name = columns.columns()[id].name;
    if (!describes_launch(name) && columns.find(name) == id) counters.push_back(id);
    if (counters.size() > most) return {};
  }
  return counters;
}

WAVEMETER_INLINE void add_counter_table(report& into, const table& data, std::span<const row_set> groups,
                                        const execution& how) {
  const auto system = std::find_if(into.tables.begin(), into.tables.end(), [](const report_table& each) {
    return each.style == table_style::system;
  });
  const std::vector<column_id> counters = few_counters(data.columns());
  if (system == into.tables.end() || counters.empty()) return;

  report_table listed{.id = system->panel_id + ".2",
                      .title = "Collected Counters",
                      .panel_id = system->panel_id,
                      .panel_title = system->panel_title,
                      .grouped = true,
                      .columns = {{"Avg", statistic::avg}, {"Min", statistic::min}, {"Max", statistic::max}}};
  graph nodes;
  std::vector<node_id> outputs;
  for (const column_id id : counters) {
    const std::string& name = data.columns().columns()[id].name;
    listed.rows.push_back({.id = concat(listed.id, '.', listed.rows.size()),
                           .name = name,
                           .keys = std::vector<std::string>(listed.columns.size(), name),
                           .unit = "per kernel",
                           .description = "The counter as the profile has it."});
    for (const op reduction : {op::avg, op::min, op::max})
      outputs.push_back(nodes.reduce(reduction, nodes.column(id, name)));
  }
  const std::size_t cells = outputs.size();
  listed.values.resize(cells * groups.size());
  try {
    run_groups(program{std::move(nodes), std::move(outputs)}, data.source(), groups, how,
               [&](std::size_t group, outcome found) {
                 std::move(found.values.begin(), found.values.end(),
                           listed.values.begin() + static_cast<std::ptrdiff_t>(group * cells));
               });
  } catch (const error& fault) {
    // The column may be one that somebody added, such as comments; no metric needed it.
    into.warnings.push_back(concat("the counters are not listed: ", fault.what()));
    return;
  }
  into.tables.insert(system + 1, std::move(listed));
}

}  // namespace wavemeter::detail
