#pragma once

#include <wavemeter/catalog/panels/report_outline.hpp>
#include <wavemeter/core/immortal.hpp>
#include <wavemeter/core/text.hpp>

#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE report report_outline::take_blank(std::vector<report_group> groups,
                                                   std::optional<std::size_t> held) {
  report made = std::move(blank);
  made.groups = std::move(groups);
  for (report_table& table : made.tables) {
    table.values.resize(held.value_or(made.groups.size()) * table.rows.size() * table.columns.size());
    if (first_spread) table.spreads.resize(table.values.size(), missing_value);
  }
  return made;
}

WAVEMETER_INLINE void add_range_notes(const report& shown_in, std::span<result> values) {
  static const auto& above =
      immortal(make_remark(missing_cause::none, "above 100%: counters from different passes can disagree"));
  static const auto& negative =
      immortal(make_remark(missing_cause::none, "negative: counters from different passes can disagree"));
  constexpr double rounding = 1e-9;
  auto next = values.begin();
  for (const report_table& table : shown_in.tables) {
    if (!holds_metrics(table.style)) continue;
    for (const report_row& row : table.rows) {
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        result& value = *next++;
        if (*value < -rounding) value = with_note(value, negative);
        if (*value > 100 + rounding && table.is_share(row, column) &&
            table.columns[column].shows != statistic::sum)
          value = with_note(value, above);
      }
    }
  }
}

WAVEMETER_INLINE void report_outline::fill(report& into, std::size_t group,
                                           std::vector<result>& values) const {
  add_range_notes(into, values);
  auto next = values.begin();
  std::size_t next_spread = first_spread.value_or(0);
  for (report_table& table : into.tables) {
    if (!holds_metrics(table.style)) continue;
    std::size_t cell = group * table.rows.size() * table.columns.size();
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (first_spread && table.columns[column].role == column_kind::average)
          table.spreads[cell] = *values[next_spread++];
        table.values[cell++] = std::move(*next++);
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
