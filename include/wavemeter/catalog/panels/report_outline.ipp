#pragma once

#include <wavemeter/catalog/panels/report_outline.hpp>
#include <wavemeter/core/immortal.hpp>
#include <wavemeter/core/text.hpp>

#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE report report_outline::take_blank(std::vector<report_group> groups) {
  report made = std::move(blank);
  made.groups = std::move(groups);
  for (report_table& table : made.tables) {
    table.values.resize(made.groups.size() * table.rows.size() * table.columns.size());
    if (first_spread) table.spreads.resize(table.values.size(), missing_value);
  }
  return made;
}

/// Adds a note to a value that cannot be true.
inline result with_range_note(result value, bool is_share) {
  static const auto& above =
      immortal(make_remark(missing_cause::none, "above 100%: counters from different passes can disagree"));
  static const auto& negative =
      immortal(make_remark(missing_cause::none, "negative: counters from different passes can disagree"));
  constexpr double rounding = 1e-9;
  if (is_share && *value > 100 + rounding) return with_note(value, above);
  return *value < -rounding ? with_note(value, negative) : std::move(value);
}

WAVEMETER_INLINE void report_outline::fill(report& into, std::size_t group,
                                           std::vector<result>& values) const {
  auto next = values.begin();
  std::size_t next_spread = first_spread.value_or(0);
  for (report_table& table : into.tables) {
    if (!holds_metrics(table.style)) continue;
    std::size_t cell = group * table.rows.size() * table.columns.size();
    for (const report_row& row : table.rows) {
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const bool is_share = table.is_share(row, column) && table.columns[column].shows != statistic::sum;
        if (first_spread && table.columns[column].role == column_kind::average)
          table.spreads[cell] = *values[next_spread++];
        table.values[cell++] = with_range_note(std::move(*next++), is_share);
      }
    }
  }
  // A row holds one text for all its groups.
  if (into.groups.size() != 1) return;
  for (const text_cell& cell : text_cells) {
    std::string text;
    for (const auto& part : cell.parts) {
      const auto* const index = std::get_if<std::size_t>(&part);
      if (index == nullptr) text += std::get<std::string>(part);
      if (index != nullptr) text += values[*index] ? exact_number(*values[*index]) : "n/a";
    }
    report_table& table = into.tables[cell.table];
    table.rows[cell.row].text.resize(table.columns.size());
    table.rows[cell.row].text[cell.column] = std::move(text);
  }
}

}  // namespace wavemeter::detail
