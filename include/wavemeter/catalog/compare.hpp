#pragma once

#include <wavemeter/catalog/report.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace wavemeter {

/// A metric whose average differs from the baseline's.
struct change {
  /// The index of the run, from 1.
  std::size_t run = 1;
  /// Empty in an ungrouped report.
  std::string group{};
  /// The id and name of the first row that shows the metric.
  std::string id{};
  std::string metric{};
  std::string key{};
  std::string unit{};
  double baseline = 0;
  double value = 0;
  /// Missing when the baseline is zero.
  result percent{};
  /// It is that of one L2 channel.
  bool per_channel = false;
};

/// Several runs against the first.
struct comparison {
  /// As they were given. A name that repeats has its position added: "app (2)".
  std::vector<report> runs{};
  /// The same runs with one set of tables, rows and groups, numbered as in the baseline, so that a cell has
  /// the same indices in each. What a run lacks is missing. Dispatch lists are left out.
  std::vector<report> aligned{};
  /// The largest percentage first, then the changes from zero.
  std::vector<change> changes{};
  /// How many averages have a value both in the baseline and in another run.
  std::size_t compared = 0;

  /// The changes of more than `percent` either way. Any change from zero is one of them.
  [[nodiscard]] std::vector<change> beyond(double percent) const;
};

/// Matches metrics by key, and kernels and groups by name. The reports need one normalisation and grouping.
comparison compare(std::vector<report> runs);

namespace detail {

/// Missing if either is.
result difference(const result& baseline, const result& value);
/// Of the baseline's magnitude, so a rise is positive. Missing for a zero baseline.
result percent_change(const result& baseline, const result& value);

/// Fills `changes` and `compared` from `aligned`.
void find_changes(comparison& compared);

/// What to list of some sorted changes: the first `most` that have a percentage, then half as many from zero.
/// A `most` of 0 is no limit. Single channels would crowd out all else, so they lead only when nothing else
/// changed.
std::vector<const change*> leading_changes(std::span<const change> changes, std::size_t most);

/// The columns that stand for a table where there is no room for all: its averages, else its median or first.
std::vector<std::size_t> main_columns(const report_table& table);

/// An aligned run's changes in the main columns, as a report: "Avg Change" and "Avg Change (%)".
report changes_of(const comparison& compared, std::size_t run);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/compare/compare.ipp>
#endif
