#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/data/report_files.hpp>
#include <wavemeter/write/escape.hpp>

#include <algorithm>
#include <vector>

namespace wavemeter {
namespace detail {

inline std::string table_file_name(const report_table& table) {
  constexpr std::size_t longest = 160;
  std::string name;
  for (const char c : concat(table.id, ' ', table.title).substr(0, longest)) {
    const bool is_safe = is_name_part(c) || std::string_view{".-()"}.find(c) != std::string_view::npos;
    if (is_safe || !name.ends_with('_')) name += is_safe ? c : '_';
  }
  return name + ".csv";
}

inline std::string table_file_header(const report_table& table) {
  const bool lists_kernels = !table.grouped && table.style != table_style::system;
  std::string header = lists_kernels ? "Metric_ID,Kernel_Name" : "Metric_ID,Metric";
  if (table.style == table_style::operators) header = "Metric_ID,Operator";
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const report_column& column = table.columns[i];
    if (column.role == column_kind::aside) continue;
    const bool names_unit = !column.unit.empty() && !table.is_share({}, i);
    header += ',' + csv_field(names_unit ? concat(column.title, '(', column.unit, ')') : column.title);
  }
  return header + ",Unit\n";
}

inline void add_table_rows(std::string& out, const report_table& table, std::size_t group,
                           std::string_view start) {
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const report_row& shown = table.rows[row];
    out += concat(start, csv_field(shown.id), ',', csv_field(shown.name), ',');
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      if (table.columns[column].role == column_kind::aside) continue;
      const result& value = table.at(row, column, group);
      out += (value ? exact_number(*value) : csv_field(shown.text_in(column))) + ',';
    }
    out += csv_field(shown.unit) + '\n';
  }
}

/// The content of the table's file, which is started if need be. Another arch's table of the same name may
/// have other columns, and then gets a file of its own.
inline std::string& file_for(std::vector<named_file>& files, const report_table& table,
                             const std::string& header) {
  for (std::string name = table_file_name(table);; name.insert(name.rfind('.'), "_")) {
    const auto file =
        std::find_if(files.begin(), files.end(), [&](const named_file& each) { return each.name == name; });
    if (file == files.end()) return files.emplace_back(named_file{name, header}).content;
    if (file->content.starts_with(header)) return file->content;
  }
}

inline void add_table_files(std::vector<named_file>& files, const report& found, bool names_run) {
  const std::string run_title = names_run ? "Run," : "";
  const std::string run = names_run ? csv_field(found.run) + ',' : "";
  for (const report_table& table : found.tables) {
    if (!table.grouped || found.by == grouping::none) {
      add_table_rows(file_for(files, table, run_title + table_file_header(table)), table, 0, run);
      continue;
    }
    std::string& content = file_for(files, table, concat(run_title, "Group,", table_file_header(table)));
    for (std::size_t group = 0; group < found.groups.size(); ++group)
      add_table_rows(content, table, group, concat(run, csv_field(found.groups[group].name), ','));
  }
}

}  // namespace detail

WAVEMETER_INLINE std::vector<named_file> table_files(std::span<const report> reports) {
  std::vector<named_file> files;
  for (const report& found : reports) detail::add_table_files(files, found, reports.size() > 1);
  return files;
}

WAVEMETER_INLINE std::string to_csv(const comparison& compared) {
  std::string out;
  detail::stream_csv(compared.runs, compared, nullptr, [&out](std::string_view piece) { out += piece; });
  return out;
}

WAVEMETER_INLINE void write_csv(std::span<const report> reports,
                                const std::function<void(std::string_view)>& write) {
  detail::stream_csv(reports, {}, nullptr, write);
}

WAVEMETER_INLINE void write_wide_csv(std::span<const report> reports,
                                     const std::function<void(std::string_view)>& write) {
  detail::stream_wide_csv(reports, nullptr, write);
}

WAVEMETER_INLINE std::string to_csv(const report& found) {
  std::string out;
  write_csv({&found, 1}, [&out](std::string_view piece) { out += piece; });
  return out;
}

}  // namespace wavemeter
