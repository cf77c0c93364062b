#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/suite/keyed_cells.hpp>
#include <wavemeter/suite/saved_results.hpp>

#include <algorithm>
#include <fstream>

namespace wavemeter::detail {

inline constexpr std::string_view saved_results_signature = "wavemeter results, format ";

/// Keeps a field on its line and in its column. Fields are compared as written, so nothing undoes this.
inline std::string saved_field(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte < 0x7F && c != '\\') {
      out += c;
    } else {
      out += fmt::format("\\x{:02x}", byte);
    }
  }
  return out;
}

inline std::string saved_value(const keyed_cell& cell, std::size_t group = 0) {
  const std::vector<std::string>& text = cell.table->rows[cell.row].text;
  if (cell.column < text.size() && !text[cell.column].empty())
    return fmt::format("\"{}\"", saved_field(text[cell.column]));
  const result& value = cell.table->at(cell.row, cell.column, group);
  return value ? exact_number(*value) : "n/a";
}

/// The host, the date and the like are no results: a workload may be profiled again.
inline bool describes_occasion(const keyed_cell& cell, const system_info& system) {
  const auto names_row = [&](const auto& detail) { return detail.first == cell.table->rows[cell.row].name; };
  return cell.table->style == table_style::system &&
         std::any_of(system.details.begin(), system.details.end(), names_row);
}

WAVEMETER_INLINE saved_results results_to_save(const report& results) {
  saved_results values;
  for (const keyed_cell& cell : keyed_cells(results)) {
    if (describes_occasion(cell, results.system) ||
        cell.table->columns[cell.column].role == column_kind::aside || is_annotation(cell.table->style))
      continue;
    const std::string key = saved_field(cell.key);
    values[{key, saved_field(cell.shows)}] = saved_value(cell);
    const table_style style = cell.table->style;
    if (!holds_metrics(style) && style != table_style::system) {
      values.try_emplace({key, "Name"}, fmt::format("\"{}\"", saved_field(cell.table->rows[cell.row].name)));
    }
  }
  return values;
}

WAVEMETER_INLINE void add_kernel_results(saved_results& values, const report& by_kernel) {
  std::vector<keyed_cell> cells = keyed_cells(by_kernel);
  std::erase_if(cells, [](const keyed_cell& cell) {
    const report_table& table = *cell.table;
    return !table.grouped || table.per_channel || table.columns[cell.column].role != column_kind::average;
  });
  for (std::size_t group = 0; group < by_kernel.groups.size(); ++group) {
    // The quotes keep spaces at the name's end.
    const std::string of_kernel = concat(saved_kernel_mark, saved_field(by_kernel.groups[group].name), '"');
    values[{std::string{saved_kernel_key}, "Dispatches" + of_kernel}] =
        concat(by_kernel.groups[group].dispatches);
    for (const keyed_cell& cell : cells)
      values[{saved_field(cell.key), saved_field(cell.shows) + of_kernel}] = saved_value(cell, group);
  }
}

WAVEMETER_INLINE std::string saved_results_text(const saved_results& values) {
  std::string text = fmt::format("{}{}\n", saved_results_signature, saved_results_version);
  for (const auto& [name, value] : values)
    text += fmt::format("{}\t{}\t{}\n", name.first, name.second, value);
  return text;
}

inline void check_saved_results_header(std::string_view line, const source_position& where) {
  if (!line.starts_with(saved_results_signature))
    throw error{where, "these are not wavemeter's saved results"};
  const std::string_view version = line.substr(saved_results_signature.size());
  if (parse_count(version) != saved_results_version) {
    throw error{where,
                fmt::format("the results are of format {}, and this version of wavemeter reads format {}",
                            version, saved_results_version)};
  }
}

WAVEMETER_INLINE saved_results read_saved_results(const std::filesystem::path& path) {
  const std::string text = read_text_file(path, std::size_t{256} << 20U);
  saved_results values;
  source_position where{.file = path.string()};
  for (const std::string_view untrimmed : split(text, '\n')) {
    const std::string_view line = trim(untrimmed);
    if (++where.line == 1) check_saved_results_header(line, where);
    if (where.line == 1 || line.empty()) continue;
    const std::vector<std::string_view> fields = split(line, '\t');
    if (fields.size() != 3) throw error{where, "expected a key, a column and a value, separated by tabs"};
    if (!values.emplace(std::pair{fields[0], fields[1]}, fields[2]).second) {
      throw error{where, fmt::format("{} {} is given twice", fields[0], fields[1])};
    }
  }
  return values;
}

WAVEMETER_INLINE bool holds_saved_results(const std::filesystem::path& path) {
  std::string start(saved_results_signature.size(), '\0');
  std::ifstream{path, std::ios::binary}.read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == saved_results_signature;
}

}  // namespace wavemeter::detail
