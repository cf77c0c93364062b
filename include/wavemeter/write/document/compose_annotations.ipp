#pragma once

// The tree of operators, and the tables of samples.

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/document/sheets.hpp>

#include <algorithm>
#include <set>
#include <vector>

namespace wavemeter::detail {

/// The columns that say something in these rows, each as it is shown.
inline sheet annotation_sheet(const report_table& table, std::size_t first, std::size_t end,
                              sheet_maker& cells) {
  sheet out{{}, std::vector<std::vector<text_cell>>(end - first)};
  const auto depth = static_cast<std::size_t>(
      std::ranges::find(table.columns, column_kind::depth, &report_column::role) - table.columns.begin());
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const report_column& shown = table.columns[column];
    bool says_something = false;
    for (std::size_t row = first; row < end; ++row)
      says_something = says_something || table.at(row, column) || !table.rows[row].text_in(column).empty();
    if (!says_something || column == depth) continue;
    const bool is_text = shown.role == column_kind::label || shown.role == column_kind::place;
    const bool may_wrap = shown.role == column_kind::label && depth == table.columns.size();
    out.columns.push_back(
        {titled_unit(shown), may_wrap ? column_fit::wrap : (is_text ? column_fit::left : column_fit::right)});
    for (std::size_t row = first; row < end; ++row) {
      std::string_view text = table.rows[row].text_in(column);
      // Whole paths would leave no room for the rest.
      if (shown.role == column_kind::place) text.remove_prefix(text.rfind('/') + 1);
      const std::size_t indent =
          depth < table.columns.size() ? static_cast<std::size_t>(*table.at(row, depth)) : 0;
      out.rows[row - first].push_back(is_text ? text_cell{concat(repeated("· ", indent), text)}
                                              : cells.cell(table, row, column));
    }
  }
  return out;
}

WAVEMETER_INLINE void add_annotation_table(document& out, const report_table& table, sheet_maker& cells) {
  const bool is_tree = table.style == table_style::operators;
  const bool is_by_code = std::ranges::count(table.columns, column_kind::place, &report_column::role) != 0;
  for (std::size_t first = 0, end = 0; first < table.rows.size(); first = end) {
    while (end < table.rows.size() && (!is_by_code || table.rows[end].name == table.rows[first].name)) ++end;
    sheet part = annotation_sheet(table, first, end, cells);
    if (is_by_code) {
      out.prose(cells.kernel_name(table.rows[first].name, out.style().width - 2), tone::strong);
    } else if (table.style == table_style::samples) {
      part.columns.insert(part.columns.begin(), {"Kernel", column_fit::wrap});
      for (std::size_t row = first; row < end; ++row)
        part.rows[row].insert(part.rows[row].begin(), table.rows[row].name);
      cells.fit_kernel_names(part, 0);
    } else {
      // Last, so that a long name runs on and the tree keeps its shape.
      std::rotate(part.columns.begin(), part.columns.begin() + 1, part.columns.end());
      for (std::vector<text_cell>& row : part.rows) std::rotate(row.begin(), row.begin() + 1, row.end());
    }
    out.table(part);
  }
  // These rows show no ids for a remark to name.
  cells.take_remarks();
  std::set<std::string_view> remarks;
  for (const result& value : table.values) {
    // A cell of text, or one that is left blank, has no reason of its own.
    if (value || (is_tree && remark_of(value) != nullptr)) remarks.insert(value ? value.note() : value.why());
  }
  remarks.erase("");
  for (const std::string_view remark : remarks) out.prose(concat("Note: ", remark), tone::faint);
  if (is_tree)
    out.prose("An operator's dispatches and times include those of the operators within it.", tone::faint);
  if (table.rows_left_out == 0) return;
  out.prose(fmt::format("{} of {} rows; {} more.", table.rows.size(), table.rows.size() + table.rows_left_out,
                        is_by_code ? "--pc-sampling-rows and --max-stat-num list" : "--max-stat-num lists"),
            tone::faint);
}

}  // namespace wavemeter::detail
