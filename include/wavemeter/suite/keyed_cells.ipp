#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/suite/keyed_cells.hpp>

#include <unordered_set>

namespace wavemeter::detail {

inline keyed_cell keyed_cell_at(const report_table& table, std::size_t row, std::size_t column) {
  const report_row& labels = table.rows[row];
  const report_column& heading = table.columns[column];
  keyed_cell cell{.shows = heading.title, .table = &table, .row = row, .column = column};
  if (!holds_metrics(table.style)) {
    const std::string place = table.style == table_style::system ? labels.name : std::to_string(row);
    cell.key = fmt::format("{}[{}]", table_style_names.at(static_cast<std::size_t>(table.style)), place);
  } else if (column >= labels.keys.size() || labels.keys[column].empty()) {
    cell.key = labels.id;
  } else {
    cell.key = labels.keys[column];
    if (heading.shows != statistic::other)
      cell.shows = statistic_names.at(static_cast<std::size_t>(heading.shows));
  }
  return cell;
}

WAVEMETER_INLINE std::vector<keyed_cell> keyed_cells(const report& results) {
  std::vector<keyed_cell> cells;
  std::unordered_set<std::string> seen;
  for (const report_table& table : results.tables) {
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        keyed_cell cell = keyed_cell_at(table, row, column);
        if (seen.insert(fmt::format("{}\n{}", cell.key, cell.shows)).second) cells.push_back(std::move(cell));
      }
    }
  }
  return cells;
}

}  // namespace wavemeter::detail
