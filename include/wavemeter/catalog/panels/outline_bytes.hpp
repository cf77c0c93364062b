#pragma once

#include <wavemeter/catalog/panels/report_outline.hpp>
#include <wavemeter/eval/summary/words.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <variant>

namespace wavemeter::detail {

// A report's outline as a summary stores it. The numbers of the enumerators are part of the format.

inline void write_table_outline(const report_table& table, word_writer& out) {
  for (const std::string* text : {&table.id, &table.title, &table.panel_id, &table.panel_title})
    out.text(*text);
  out.choice(table.style);
  out.choice(table.per_channel);
  out.list(table.columns, [&](const report_column& column) {
    out.text(column.title);
    out.choice(column.shows);
    out.text(column.unit);
    out.text(column.short_title);
    out.choice(column.role);
  });
  out.list(table.rows, [&](const report_row& row) {
    out.text(row.id);
    out.text(row.name);
    out.texts(row.keys);
    out.text(row.unit);
    out.text(row.description);
  });
}

inline report_table read_table_outline(word_reader& in) {
  report_table table{in.text(),     in.text(), in.text(), in.text(), in.choice_up_to(table_style::roofline),
                     in.word() != 0};
  table.grouped = holds_metrics(table.style);
  table.columns = in.list([&] {
    return report_column{in.text(), in.choice_up_to(statistic::other), in.text(), in.text(),
                         in.choice_up_to(column_kind::share)};
  });
  table.rows = in.list([&] { return report_row{in.text(), in.text(), in.texts(), in.text(), in.text()}; });
  for (const report_row& row : table.rows) word_reader::require(row.keys.size() == table.columns.size());
  word_reader::require(table.grouped || table.rows.empty());
  return table;
}

/// The system's numbers are not in it, since the summary's request has them.
inline void write_outline(const report_outline& outline, word_writer& out) {
  const report& blank = outline.blank;
  out.text(blank.system.gpu_arch);
  out.text(blank.system.gpu_model);
  out.list(blank.system.details, [&](const auto& detail) {
    out.text(detail.first);
    out.text(detail.second);
  });
  out.choice(blank.per);
  out.choice(blank.average);
  out.texts(blank.warnings);
  out.list(blank.tables, [&](const report_table& table) { write_table_outline(table, out); });
  out.list(outline.text_cells, [&](const report_outline::text_cell& cell) {
    for (const std::size_t index : {cell.table, cell.row, cell.column}) out.word(index);
    out.list(cell.parts, [&](const auto& part) {
      out.word(part.index());
      part.index() == 0 ? out.text(std::get<0>(part)) : out.word(std::get<1>(part));
    });
  });
}

/// `outputs` is how many its program has.
inline report_outline read_outline(word_reader& in, std::size_t outputs) {
  report_outline outline;
  report& blank = outline.blank;
  blank.system.gpu_arch = in.text();
  blank.system.gpu_model = in.text();
  blank.system.details = in.list([&] { return std::pair<std::string, std::string>{in.text(), in.text()}; });
  blank.per = in.choice_up_to(normalization::per_second);
  blank.average = in.choice_up_to(averaging::mean);
  blank.warnings = in.texts();
  blank.tables = in.list([&] { return read_table_outline(in); });
  std::size_t cells = 0;
  for (const report_table& table : blank.tables) cells += table.rows.size() * table.columns.size();
  word_reader::require(cells <= outputs);
  outline.text_cells = in.list([&] {
    const std::size_t table = in.index_below(blank.tables.size());
    report_outline::text_cell cell{table,
                                   in.index_below(blank.tables[table].rows.size()),
                                   in.index_below(blank.tables[table].columns.size()),
                                   {}};
    cell.parts = in.list([&]() -> std::variant<std::string, std::size_t> {
      if (in.word() == 0) return in.text();
      return in.index_below(outputs);
    });
    return cell;
  });
  return outline;
}

inline void write_directions(const report& blank, word_writer& out) {
  out.list(blank.better, [&](const auto& said) {
    out.text(said.first);
    out.choice(said.second);
  });
}

inline void read_directions(word_reader& in, report& blank) {
  for (auto& said : in.list(
           [&] { return std::pair<std::string, direction>{in.text(), in.choice_up_to(direction::lower)}; }))
    blank.better.insert(std::move(said));
}

}  // namespace wavemeter::detail
