#pragma once

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/core/add_once.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/document/sheets.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE bool is_unavailable(const result& value) {
  const missing_cause cause = value.cause();
  return cause == missing_cause::not_collected || cause == missing_cause::not_on_arch ||
         cause == missing_cause::unknown_spec;
}

inline bool is_peak(const report_column& column) {
  return column.shows == statistic::peak || column.shows == statistic::percent_of_peak;
}

WAVEMETER_INLINE bool is_worth_showing(const report_table& table, std::size_t row, std::size_t group) {
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const bool says_something = column == 0 || !is_peak(table.columns[column]);
    if (says_something && !is_unavailable(table.at(row, column, group))) return true;
  }
  return false;
}

WAVEMETER_INLINE std::vector<std::size_t> shown_rows(const report_table& table) {
  const std::size_t cells = table.rows.size() * table.columns.size();
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    bool shown = false;
    for (std::size_t group = 0; !shown && group * cells < table.values.size(); ++group)
      shown = is_worth_showing(table, row, group);
    if (shown) rows.push_back(row);
  }
  return rows;
}

WAVEMETER_INLINE std::size_t unit_position(const report_table& table) {
  const auto peak =
      std::find_if(table.columns.begin() + (table.columns.empty() ? 0 : 1), table.columns.end(), is_peak);
  return static_cast<std::size_t>(peak - table.columns.begin());
}

WAVEMETER_INLINE std::string percent_bar(double percent, std::size_t length) {
  constexpr std::array<std::string_view, 8> partial{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths = static_cast<std::size_t>(
      std::lround(std::clamp(percent, 0.0, 100.0) * static_cast<double>(length) * 0.08));
  return concat(repeated("█", eighths / 8), partial.at(eighths % 8),
                repeated("·", length - (eighths + 7) / 8));
}

WAVEMETER_INLINE std::string titled_unit(const report_column& column) {
  if (!column.short_title.empty()) return column.short_title;
  if (column.unit.empty()) return column.title;
  return fmt::format("{} ({})", column.title, column.unit);
}

WAVEMETER_INLINE text_cell sheet_maker::cell(const report_table& table, std::size_t row, std::size_t column,
                                             std::size_t group) {
  const report_row& shown = table.rows[row];
  if (!shown.text_in(column).empty()) return std::string{shown.text_in(column)};
  const result& value = table.at(row, column, group);
  // Most metrics have no peak, which is not worth a remark.
  const bool is_optional = is_peak(table.columns[column]) ||
                           table.columns[column].role == column_kind::aside ||
                           (!shown.text.empty() && table.unit_of(shown, column).empty());
  if (value.cause() == missing_cause::no_value && is_optional) return {};
  if (const std::string_view remark = value ? value.note() : value.why(); !remark.empty()) {
    auto& [cause, ids] = remarks_[{!value, std::string{remark}}];
    cause = value.cause();
    add_once(ids, shown.id);
  }
  if (!value) return {"n/a", tone::faint};
  launches_.add(value);
  const bool is_count = table.style == table_style::system ||
                        (!holds_metrics(table.style) && table.columns[column].unit.empty());
  return {is_count ? exact_number(*value) : grouped_number(*value, style_.decimals),
          value.note().empty() ? tone::plain : tone::caution};
}

WAVEMETER_INLINE std::vector<std::string> sheet_maker::take_remarks() {
  constexpr std::size_t most_ids = 6;
  std::vector<std::string> lines;
  for (const auto& [remark, rows] : remarks_) {
    const auto& [is_reason, text] = remark;
    std::string line = is_reason ? "n/a in" : "Note on";
    for (std::size_t i = 0; i < std::min(rows.ids.size(), most_ids); ++i)
      line += concat(i == 0 ? " " : ", ", rows.ids[i]);
    if (rows.ids.size() > most_ids) line += fmt::format(" and {} more", rows.ids.size() - most_ids);
    lines.push_back(fmt::format("{}: {}", line, text));
  }
  remarks_.clear();
  std::exchange(launches_, {}).append_to(lines);
  return lines;
}

WAVEMETER_INLINE void sheet_maker::drop_remarks(missing_cause cause) {
  std::erase_if(remarks_, [&](const auto& remark) { return remark.second.cause == cause; });
}

WAVEMETER_INLINE std::string sheet_maker::kernel_name(std::string_view name, std::size_t room) const {
  return options_->kernel_detail ? shortened_kernel_name(name, *options_->kernel_detail)
                                 : fitting_kernel_name(name, room);
}

WAVEMETER_INLINE std::string shown_group_name(const std::string& name, grouping by, const sheet_maker& names,
                                              std::size_t room) {
  if (by != grouping::kernel && by != grouping::grid) return name;
  const std::size_t end = by == grouping::grid ? std::min(name.rfind(grid_mark), name.size()) : name.size();
  return names.kernel_name(std::string_view{name}.substr(0, end), room) + name.substr(end);
}

/// A kernel's name in less is of no use.
inline constexpr std::size_t least_room = 16;

/// What the other columns leave of `width`.
inline std::size_t room_for_column(const sheet& out, std::size_t column, std::size_t width) {
  std::size_t others = 0;
  for (std::size_t i = 0; i < out.columns.size(); ++i) {
    if (i == column) continue;
    std::size_t widest = 0;
    for (const auto word : split(out.columns[i].title, ' ')) widest = std::max(widest, display_width(word));
    for (const auto& row : out.rows) widest = std::max(widest, display_width(row[i].text));
    others += widest + column_gap.size();
  }
  return width - std::min(width, others);
}

WAVEMETER_INLINE void sheet_maker::fit_kernel_names(sheet& out, std::size_t column) const {
  if (options_->kernel_detail) {
    for (auto& row : out.rows)
      row[column].text = shortened_kernel_name(row[column].text, *options_->kernel_detail);
    return;
  }
  const std::size_t room = room_for_column(out, column, style_.width);
  std::vector<std::string_view> names;
  names.reserve(out.rows.size());
  for (const auto& row : out.rows) names.emplace_back(row[column].text);
  std::vector<std::string> shown = fitting_kernel_names(names, room < least_room ? 2 * least_room : room);
  for (std::size_t row = 0; row < shown.size(); ++row) out.rows[row][column].text = std::move(shown[row]);
  if (room >= least_room) out.columns[column].fit = column_fit::left;
}

WAVEMETER_INLINE void sheet_maker::add_bars(sheet& out, const report_table& table,
                                            std::span<const std::size_t> rows) const {
  const auto share = std::find_if(table.columns.begin(), table.columns.end(), [](const report_column& each) {
    return each.shows == statistic::percent_of_peak;
  });
  if (share == table.columns.end() && table.style != table_style::bars) return;
  const auto column =
      share == table.columns.end() ? 0 : static_cast<std::size_t>(share - table.columns.begin());
  const bool is_crowded = table.columns.size() > 1 && style_.width < 100;
  out.columns.emplace_back();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const result& value = table.at(rows[i], column);
    const bool is_share = value && table.is_share(table.rows[rows[i]], column);
    out.rows[i].emplace_back(is_share ? percent_bar(*value, is_crowded ? 5 : 20) : "", tone::accent);
  }
}

WAVEMETER_INLINE void sheet_maker::keep_chosen_columns(sheet& out) const {
  sheet kept{{out.columns.front()}, {}};
  for (const auto& row : out.rows) kept.rows.push_back({row.front()});
  for (const std::size_t chosen : options_->columns) {
    if (chosen >= out.columns.size() - 1) continue;
    kept.columns.push_back(out.columns[chosen + 1]);
    for (std::size_t i = 0; i < out.rows.size(); ++i) kept.rows[i].push_back(out.rows[i][chosen + 1]);
  }
  out = std::move(kept);
}

WAVEMETER_INLINE std::string_view sheet_maker::unit_of_channels(const report_table& table) const {
  if (!table.per_channel || table.rows.size() < 2 || !options_->columns.empty()) return {};
  const std::string& unit = table.rows.front().unit;
  const bool is_shared =
      std::ranges::all_of(table.rows, [&](const report_row& row) { return row.unit == unit; });
  return is_shared ? unit : std::string_view{};
}

WAVEMETER_INLINE sheet sheet_maker::metrics(const report_table& table, std::span<const std::size_t> rows) {
  const auto unit_at = static_cast<std::ptrdiff_t>(2 + unit_position(table));
  sheet out{{{"Id"}, {table.per_channel ? "Channel" : "Metric", column_fit::wrap}}, {}};
  for (const report_column& column : table.columns)
    out.columns.push_back({titled_unit(column), column_fit::right});
  const bool has_units = unit_of_channels(table).empty();
  if (has_units) out.columns.insert(out.columns.begin() + unit_at, {"Unit", column_fit::wrap});
  for (const std::size_t row : rows) {
    std::vector<text_cell>& cells = out.rows.emplace_back();
    cells = {{table.rows[row].id, tone::faint}, table.rows[row].name};
    for (std::size_t column = 0; column < table.columns.size(); ++column)
      cells.push_back(cell(table, row, column));
    if (has_units) cells.insert(cells.begin() + unit_at, {table.rows[row].unit, tone::faint});
  }
  if (!options_->columns.empty()) keep_chosen_columns(out);
  if (options_->descriptions) {
    out.columns.push_back({"Description", column_fit::wrap});
    for (std::size_t i = 0; i < rows.size(); ++i) out.rows[i].emplace_back(table.rows[rows[i]].description);
  } else if (options_->columns.empty()) {
    add_bars(out, table, rows);
  }
  return out;
}

WAVEMETER_INLINE sheet sheet_maker::listing(const report_table& table, std::span<const std::size_t> rows) {
  if (table.style == table_style::system) {
    sheet out{{{"Field"}, {"Value", column_fit::wrap}}, {}};
    for (const std::size_t row : rows) {
      const report_row& field = table.rows[row];
      out.rows.push_back(
          {field.name, concat(cell(table, row, 0).text, field.unit.empty() ? "" : " ", field.unit)});
    }
    return out;
  }
  // A kernel's row ends in the number that selects it.
  const bool is_numbered = table.style != table_style::dispatch_list;
  sheet out{{{"#", column_fit::right}, {"Kernel", column_fit::wrap}}, {}};
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto has_it = [&](std::size_t row) {
      return table.at(row, column) || !table.rows[row].text_in(column).empty();
    };
    if (table.columns[column].role == column_kind::aside && std::ranges::none_of(rows, has_it)) continue;
    columns.push_back(column);
    out.columns.push_back({titled_unit(table.columns[column]), column_fit::right});
  }
  for (const std::size_t row : rows) {
    const std::string& id = table.rows[row].id;
    std::vector<text_cell>& cells = out.rows.emplace_back();
    cells = {{id.substr(std::min(id.size(), table.id.size() + 1)), tone::faint}, table.rows[row].name};
    for (const std::size_t column : columns) cells.push_back(cell(table, row, column));
    if (!is_numbered) cells.erase(cells.begin());
  }
  if (!is_numbered) out.columns.erase(out.columns.begin());
  while (table.style == table_style::top_kernels && !columns.empty() &&
         table.columns[columns.back()].role == column_kind::aside &&
         room_for_column(out, 1, style_.width) < least_room) {
    columns.pop_back();
    out.columns.pop_back();
    for (auto& row : out.rows) row.pop_back();
  }
  fit_kernel_names(out, is_numbered ? 1 : 0);
  return out;
}

WAVEMETER_INLINE std::vector<std::size_t> sheet_maker::chosen_columns(const report_table& table) const {
  std::vector<std::size_t> chosen;
  const std::size_t unit = 1 + unit_position(table);
  for (const std::size_t shown : options_->columns) {
    if (!holds_metrics(table.style) || shown == 0 || shown == unit || shown > table.columns.size() + 1)
      continue;
    chosen.push_back(shown - (shown < unit ? 1 : 2));
  }
  return chosen.empty() ? main_columns(table) : chosen;
}

WAVEMETER_INLINE std::string sheet_maker::line_name(const report_table& table, std::size_t row,
                                                    std::size_t column, bool with_column) {
  const std::string name = concat(table.per_channel ? "Channel " : "", table.rows[row].name);
  const bool is_telling = with_column || table.columns[column].shows != statistic::avg;
  return is_telling && table.columns.size() > 1 ? fmt::format("{}: {}", name, table.columns[column].title)
                                                : name;
}

/// The columns of `whole` from `first` on that fit beside its first three, which name the metrics.
inline sheet next_groups(const sheet& whole, std::size_t& first, std::size_t width) {
  const auto width_of = [&](std::size_t column) {
    std::size_t widest = display_width(whole.columns[column].title);
    for (const auto& row : whole.rows) widest = std::max(widest, display_width(row[column].text));
    return widest + column_gap.size();
  };
  std::size_t used = width_of(0) + std::min(width_of(1) + width_of(2), width * 2 / 5);
  std::vector<std::size_t> columns{0, 1, 2};
  do {
    used += width_of(first);
    columns.push_back(first++);
  } while (first < whole.columns.size() && used + width_of(first) <= width);

  sheet part{{}, std::vector<std::vector<text_cell>>(whole.rows.size())};
  for (const std::size_t column : columns) {
    part.columns.push_back(whole.columns[column]);
    for (std::size_t row = 0; row < whole.rows.size(); ++row)
      part.rows[row].push_back(whole.rows[row][column]);
  }
  return part;
}

/// One row per group and one column per metric, from the other way round.
inline sheet transposed(const sheet& whole) {
  sheet out{{{"Group"}}, {}};
  for (const auto& line : whole.rows) {
    const std::string& unit = line[2].text;
    out.columns.push_back(
        {unit.empty() ? line[1].text : fmt::format("{} ({})", line[1].text, unit), column_fit::right});
  }
  for (std::size_t group = 3; group < whole.columns.size(); ++group) {
    std::vector<text_cell>& cells = out.rows.emplace_back(1, whole.columns[group].title);
    for (const auto& line : whole.rows) cells.push_back(line[group]);
  }
  return out;
}

WAVEMETER_INLINE std::vector<sheet> sheet_maker::grouped(const report_table& table,
                                                         std::span<const std::size_t> rows,
                                                         std::span<const std::string> groups) {
  sheet whole{{{"Id"}, {"Metric", column_fit::wrap}, {"Unit", column_fit::wrap}}, {}};
  for (const std::string& label : groups) whole.columns.push_back({label, column_fit::right});
  const std::vector<std::size_t> columns = chosen_columns(table);
  for (const std::size_t row : rows) {
    for (const std::size_t column : columns) {
      std::vector<text_cell>& cells = whole.rows.emplace_back();
      cells = {{table.rows[row].id, tone::faint},
               line_name(table, row, column, columns.size() > 1),
               {table.unit_of(table.rows[row], column), tone::faint}};
      for (std::size_t group = 0; group < groups.size(); ++group)
        cells.push_back(cell(table, row, column, group));
    }
  }

  std::vector<sheet> parts;
  for (std::size_t next = 3; next < whole.columns.size();)
    parts.push_back(next_groups(whole, next, style_.width));
  constexpr std::size_t metric_width = 18;
  if (parts.size() > 1 && whole.rows.size() <= style_.width / metric_width) parts = {transposed(whole)};
  return parts;
}

WAVEMETER_INLINE sheet row_descriptions(const report_table& table, std::span<const std::size_t> rows) {
  sheet meanings{{{"Id"}, {"Description", column_fit::wrap}}, {}};
  for (const std::size_t row : rows.first(table.per_channel ? 1 : rows.size()))
    meanings.rows.push_back({{table.rows[row].id, tone::faint}, table.rows[row].description});
  return meanings;
}

}  // namespace wavemeter::detail
