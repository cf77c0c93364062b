#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace wavemeter {

/// What a column shows of its metric.
enum class statistic {
  avg,
  min,
  max,
  median,
  q1,
  q3,
  sum,
  std_dev,
  peak,
  percent_of_peak,
  other,  ///< A count, text, or whatever the formula of an AMD panel file says.
};

/// What a column is to its table, whatever its title. It tells what to draw or to compare.
enum class column_kind {
  other,
  average,  ///< What a comparison looks at.
  middle,   ///< A median, which stands for a table that has no average.
  count,    ///< How many dispatches a kernel has.
  share,    ///< A kernel's share of the time.
  aside,    ///< Shown only where some row has it, and not in saved results or `table_files`.
  label,    ///< Text, which a row may lack.
  place,    ///< Such text, which is a file's path and a line.
  depth,    ///< How far down a tree the row is.
};

/// Which way a metric is better.
enum class direction { neither, higher, lower };

/// How a table is filled and drawn.
enum class table_style {
  plain,
  bars,
  memory_chart,
  top_kernels,
  dispatch_list,
  system,
  roofline,
  operators,
  samples
};

namespace detail {

inline constexpr std::string_view percent_unit = "%";

// As metric files spell them, indexed by the enumerators above.
inline constexpr std::array<std::string_view, 10> statistic_names{
    "Avg", "Min", "Max", "Median", "Q1", "Q3", "Sum", "Std Dev", "Peak", "Pct of Peak"};
inline constexpr std::array<std::string_view, 9> table_style_names{
    "plain",  "bars",     "memory_chart", "top_kernels", "dispatch_list",
    "system", "roofline", "operators",    "samples"};

inline constexpr std::array<std::string_view, 3> direction_names{"neither", "higher", "lower"};

constexpr std::string_view name_of_direction(direction better) {
  return direction_names.at(static_cast<std::size_t>(better));
}

constexpr column_kind kind_of(statistic shows) {
  if (shows == statistic::avg) return column_kind::average;
  return shows == statistic::median ? column_kind::middle : column_kind::other;
}

/// Whether the library adds the table by itself, to the reports of profiles that have something for it.
constexpr bool is_annotation(table_style style) { return style >= table_style::operators; }

/// Whether the table's rows are metrics, not something that the library fills in.
constexpr bool holds_metrics(table_style style) { return style < table_style::top_kernels; }

}  // namespace detail
}  // namespace wavemeter
