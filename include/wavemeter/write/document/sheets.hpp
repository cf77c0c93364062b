#pragma once

// A report's tables as cells of text.

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/write/document/document.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/table_options.hpp>

#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Whether the value is missing because the profile or the GPU cannot give it at all.
bool is_unavailable(const result& value);

/// Whether a group's row is worth showing: the profile and the GPU can give some cell of it besides the peak.
bool is_worth_showing(const report_table& table, std::size_t row, std::size_t group);

/// The rows that are worth showing for some group.
std::vector<std::size_t> shown_rows(const report_table& table);

/// A metric table shows its name, its values, and the unit before any peak. This is where the unit stands
/// among the values.
std::size_t unit_position(const report_table& table);

/// A bar of `length` characters for 100%, in eighths.
std::string percent_bar(double percent, std::size_t length);

/// A column's heading, with its unit.
std::string titled_unit(const report_column& column);

/// What some rows mean, for sheets that have no room for it.
sheet row_descriptions(const report_table& table, std::span<const std::size_t> rows);

/// Makes sheets, and collects the remarks on their cells.
class sheet_maker {
 public:
  sheet_maker(const text_style& style, const table_options& options) : style_{style}, options_{&options} {}

  /// A table of one group's metrics, one per row.
  sheet metrics(const report_table& table, std::span<const std::size_t> rows);
  /// The unit that `metrics` leaves out because every channel has it; otherwise empty.
  [[nodiscard]] std::string_view unit_of_channels(const report_table& table) const;
  /// A table whose rows are kernels, dispatches or fields of the system.
  sheet listing(const report_table& table, std::span<const std::size_t> rows);
  /// The main values of all the groups: side by side, in as many sheets as it takes, or one row per group.
  std::vector<sheet> grouped(const report_table& table, std::span<const std::size_t> rows,
                             std::span<const std::string> groups);

  /// The value columns that the options ask for, else the table's main ones.
  [[nodiscard]] std::vector<std::size_t> chosen_columns(const report_table& table) const;
  /// A row's name, and its column's if the sheet has a row for each of several.
  [[nodiscard]] static std::string line_name(const report_table& table, std::size_t row, std::size_t column,
                                             bool with_column);
  /// A number, text or "n/a". A reason or a note is kept for `take_remarks`.
  text_cell cell(const report_table& table, std::size_t row, std::size_t column, std::size_t group = 0);
  [[nodiscard]] std::string kernel_name(std::string_view name, std::size_t room) const;
  /// Shortens the kernel names in a column of a finished sheet, so that each takes one line.
  void fit_kernel_names(sheet& out, std::size_t column) const;

  /// A line for each reason and note since the last call, with the ids that it applies to.
  std::vector<std::string> take_remarks();
  /// Forgets the reasons of one cause.
  void drop_remarks(missing_cause cause);

 private:
  struct remarked_rows {
    missing_cause cause = missing_cause::none;
    std::vector<std::string> ids{};
  };

  void add_bars(sheet& out, const report_table& table, std::span<const std::size_t> rows) const;
  void keep_chosen_columns(sheet& out) const;

  text_style style_;
  const table_options* options_;
  /// By whether the value is missing, then by text.
  std::map<std::pair<bool, std::string>, remarked_rows> remarks_;
  launch_span launches_;
};

/// A group's name, with any kernel's name in it shortened to `room`.
std::string shown_group_name(const std::string& name, grouping by, const sheet_maker& names,
                             std::size_t room);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/document/sheets.ipp>
#endif
