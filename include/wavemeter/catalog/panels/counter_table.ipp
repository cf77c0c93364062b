#pragma once

#include <wavemeter/catalog/panels/counter_table.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/data/read_blocks.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>
#include <vector>

namespace wavemeter::detail {

inline bool describes_launch(std::string_view column) {
  return !launch_field_name(column).empty() || column.starts_with(set_marker_prefix) ||
         std::ranges::count(split(bookkeeping_columns, ' '), header_key(column)) != 0;
}

/// The first column of each counter, up to `most` of them.
inline std::vector<column_id> first_counters(const column_index& columns, std::size_t most) {
  std::vector<column_id> counters;
  for (column_id id = 0; id < columns.columns().size() && counters.size() < most; ++id) {
    const column_info& column = columns.columns()[id];
    if (!column.is_label && !describes_launch(column.name) && columns.find(column.name) == id)
      counters.push_back(id);
  }
  return counters;
}

inline constexpr unsigned counter_table_number = 2;
inline constexpr std::size_t few_counters = 40;

/// The panel of the system's table, unless a table of its own has the counters' number.
inline const panel_spec* counter_panel(const catalog_model& model) {
  for (const auto& [number, panel] : model.panels) {
    if (std::ranges::count(panel.tables, table_style::system, &table_spec::style) == 0) continue;
    return std::ranges::count(panel.tables, counter_table_number, &table_spec::number) == 0 ? &panel
                                                                                            : nullptr;
  }
  return nullptr;
}

/// Adds the rows that `block`, which is the id of the table or starts with it, names.
inline void choose_named_rows(const std::string& block, const std::string& id,
                              std::span<const column_id> counters, counter_choice& choice) {
  if (counters.empty())
    throw error{concat("there is no table ", id, ": the profile has no counters"), error_kind::usage};
  if (block == id) {
    for (std::size_t row = 0; row < counters.size(); ++row) choice.rows[row] = counters[row];
    return;
  }
  const std::size_t row =
      parse_count(std::string_view{block}.substr(id.size() + 1)).value_or(counters.size());
  if (row >= counters.size()) {
    throw error{concat("there is no row ", block, "; the table ends with ", id, '.', counters.size() - 1),
                error_kind::usage};
  }
  choice.rows[row] = counters[row];
}

inline bool names_table_or_row(const std::string& block, const std::string& id) {
  return block == id || block.starts_with(id + '.');
}

WAVEMETER_INLINE std::size_t most_listed_counters(const catalog_model& model,
                                                  std::vector<std::string>& blocks) {
  const panel_spec* const panel = counter_panel(model);
  if (panel == nullptr) return 0;
  const std::string id = concat(panel->number, '.', counter_table_number);
  if (std::erase_if(blocks, [&](const std::string& block) { return names_table_or_row(block, id); }) != 0)
    return std::numeric_limits<std::size_t>::max();
  const auto selects_panel = [&](const std::string& block) { return selects_table(block, id, *panel); };
  return blocks.empty() || std::ranges::any_of(blocks, selects_panel) ? few_counters : 0;
}

WAVEMETER_INLINE counter_choice choose_counters(const catalog_model& model, const column_index& columns,
                                                std::span<const std::string> blocks,
                                                std::span<const column_id> unreadable) {
  counter_choice choice{.panel = counter_panel(model), .other_blocks = {{blocks.begin(), blocks.end()}}};
  if (choice.panel == nullptr) return choice;
  const std::string id = concat(choice.panel->number, '.', counter_table_number);
  std::erase_if(*choice.other_blocks, [&](const std::string& block) {
    if (!names_table_or_row(block, id)) return false;
    choose_named_rows(block, id, first_counters(columns, columns.columns().size()), choice);
    return true;
  });
  const auto selects_panel = [&](const std::string& block) {
    return selects_table(block, id, *choice.panel);
  };
  if (blocks.empty() || std::ranges::any_of(*choice.other_blocks, selects_panel)) {
    const std::vector<column_id> counters = first_counters(columns, few_counters + 1);
    for (std::size_t row = 0; row < counters.size() && counters.size() <= few_counters; ++row)
      choice.rows[row] = counters[row];
  }
  std::erase_if(choice.rows,
                [&](const auto& row) { return std::ranges::count(unreadable, row.second) != 0; });
  if (!blocks.empty() && choice.other_blocks->empty()) choice.other_blocks.reset();
  return choice;
}

WAVEMETER_INLINE std::map<column_id, std::string> unreadable_counters(const counter_choice& choice,
                                                                      const selection& dispatches) {
  const table& data = table_of(dispatches.profile());
  const row_set& rows = rows_of(dispatches);
  std::map<column_id, std::string> causes;
  std::array<const double*, 1> values{};
  for (const auto& [row, column] : choice.rows) {
    const auto reader = data.source().open({&column, 1});
    try {
      read_blocks(*reader, rows, 0, rows.size(), values, [](std::span<const row_index>) {});
    } catch (const error& fault) {
      causes[column] =
          concat(data.columns().columns()[column].name, " is not listed among the counters: ", fault.what());
    }
  }
  return causes;
}

WAVEMETER_INLINE counter_table::counter_table(program_builder& code, const counter_choice& choice)
    : table_{.id = concat(choice.panel->number, '.', counter_table_number),
             .title = "Collected Counters",
             .panel_id = concat(choice.panel->number),
             .panel_title = choice.panel->title,
             .grouped = true,
             .columns = {{"Avg", statistic::avg}, {"Min", statistic::min}, {"Max", statistic::max}}},
      panel_{choice.panel->number},
      first_output_{code.output_count()} {
  for (const auto& [row, id] : choice.rows) {
    const std::string& name = code.context().columns->columns()[id].name;
    table_.rows.push_back({.id = concat(table_.id, '.', row),
                           .name = name,
                           .keys = std::vector<std::string>(table_.columns.size(), name),
                           .unit = "per kernel",
                           .description = "The counter as the profile has it."});
    for (const op reduction : {op::avg, op::min, op::max})
      code.add(code.nodes().reduce(reduction, code.nodes().column(id, name)));
  }
}

WAVEMETER_INLINE void counter_table::fill(std::size_t group, std::span<const result> outputs) {
  std::ranges::copy(outputs.subspan(first_output_, cells()), &table_.values[group * cells()]);
}

WAVEMETER_INLINE void counter_table::move_into(report& found) && {
  const auto earlier = std::ranges::count_if(found.tables, [&](const report_table& table) {
    return table.style == table_style::system || parse_count(table.panel_id).value_or(0) < panel_;
  });
  found.tables.insert(found.tables.begin() + earlier, std::move(table_));
}

}  // namespace wavemeter::detail
