#pragma once

#include <wavemeter/catalog/report.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// What a change amounts to.
enum class trend {
  changed,  ///< The metric is not better either way.
  better,
  worse,
  noise,  ///< It is within the spread of the launches.
};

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
  direction better = direction::neither;
  trend verdict = trend::changed;
};

/// A kernel's mean time per dispatch in the baseline and in another run, in nanoseconds.
struct kernel_change {
  std::size_t run = 1;
  std::string name{};
  /// 0 where the kernel is absent.
  std::size_t baseline_dispatches = 0;
  std::size_t dispatches = 0;
  result baseline{};
  result value{};
  result percent{};
  trend verdict = trend::changed;
  /// The few values whose changes best explain it, for reports that were made `for_comparison`.
  std::vector<change> causes{};
};

/// A kernel, a group or an average that the baseline has and another run lacks.
struct loss {
  std::size_t run = 1;
  /// What `group` names.
  grouping kind = grouping::none;
  std::string group{};
  /// A key, or a row's id and name; empty if the whole group is lacking.
  std::string metric{};
  std::string why{};

  /// Such as "kernel gemm", or "l2.hit_rate of kernel gemm (counter TCC_HIT_sum was not collected)".
  [[nodiscard]] std::string text() const;
};

/// A kernel of the baseline, and what it is called in the other runs.
struct kernel_pair {
  std::string baseline{};
  std::string renamed{};
};

/// Several runs against the first.
struct comparison {
  /// As they were given. A name that repeats has its position added: "app (2)".
  std::vector<report> runs{};
  /// The same runs with one set of tables, rows and groups, numbered as in the baseline, so that a cell has
  /// the same indices in each. What a run lacks is missing. Dispatch lists, operators and samples are left
  /// out.
  std::vector<report> aligned{};
  /// The largest percentage first, then the changes from zero.
  std::vector<change> changes{};
  /// How many averages have a value both in the baseline and in another run.
  std::size_t compared = 0;
  /// The largest change in total time first, and noise last. Empty unless the reports have `timings`.
  std::vector<kernel_change> kernels{};
  /// Whole kernels and groups first.
  std::vector<loss> losses{};

  /// The changes of more than `percent` either way. Any change from zero is one of them.
  [[nodiscard]] std::vector<change> beyond(double percent) const;
  /// Those of them that go against their metric's direction, even if they are noise.
  [[nodiscard]] std::vector<change> worse(double percent) const;
};

/// Matches metrics by key, and kernels and groups by name. The reports need one normalisation and grouping.
comparison compare(std::vector<report> runs);
/// The same, with renamed kernels under their names in the baseline. It is an error if the baseline lacks one
/// of them, or if no other run has its new name.
comparison compare(std::vector<report> runs, std::span<const kernel_pair> pairs);

namespace detail {

/// Missing if either is.
result difference(const result& baseline, const result& value);
/// Of the baseline's magnitude, so a rise is positive. Missing for a zero baseline.
result percent_change(const result& baseline, const result& value);

inline constexpr std::array<std::string_view, 4> trend_names{"changed", "better", "worse", "noise"};
constexpr std::string_view name_of_trend(trend verdict) {
  return trend_names.at(static_cast<std::size_t>(verdict));
}

/// The spread of some launches, as far as it is noise. One of over a quarter of their mean comes from unlike
/// launches, such as a slow first one, and excuses no change.
double jitter(double mean, double std_dev);
/// The same for the cell of one of the report's tables that has this `index_of`.
double noise_in(const report& found, const report_table& table, std::size_t cell);
trend trend_of(direction better, double baseline, double value, double noise);
/// Of a cell that has a value in the baseline and in `run`.
trend trend_of(const comparison& compared, std::size_t run, std::size_t table, std::size_t row,
               std::size_t column, std::size_t group);
/// That of a cell's metric.
direction direction_in(const report& found, std::string_view key);

/// A timing without dispatches stands for a kernel that its run lacks.
kernel_change change_between(const kernel_timing& before, const kernel_timing& after, std::size_t run);

/// Fills `kernels` from the timings of `aligned`, and adds to `losses` the kernels that a run lacks.
void find_kernel_changes(comparison& compared);

/// Fills `changes`, `compared` and `losses` from `aligned`.
void find_changes(comparison& compared);

/// What to list of some sorted changes: the first `most` that have a percentage, then half as many from zero.
/// A `most` of 0 is no limit. Single channels and noise would crowd out all else, so they lead only when
/// nothing else changed.
std::vector<const change*> leading_changes(std::span<const change> changes, std::size_t most);

/// The columns that stand for a table where there is no room for all: its averages, else its median or first.
std::vector<std::size_t> main_columns(const report_table& table);

/// An aligned run's changes in the main columns, as a report: "Avg Change" and "Avg Change (%)".
report changes_of(const comparison& compared, std::size_t run);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/compare/compare.ipp>
#include <wavemeter/catalog/compare/kernel_changes.ipp>
#endif
