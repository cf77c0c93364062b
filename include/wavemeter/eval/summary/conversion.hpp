#pragma once

#include <wavemeter/eval/run/stage_summary.hpp>
#include <wavemeter/eval/summary/recording.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// What has been gathered from one kernel's dispatches.
struct kernel_summary {
  std::string name;
  /// A series has a NaN for its count if some of the dispatches came from a summary that lacks it.
  stage_summary first_stage;
  /// With nested reductions, every dispatch's row: later stages depend on all of the first. Dispatches from a
  /// summary that lacks a column have none.
  std::vector<double> rows{};
};

/// What a series is of, in a form that does not depend on the rest of its program.
struct series_identity {
  std::uint64_t whole = 0;
  /// For a column that counts only where some others have values too, as in POOLED: that column, and all of
  /// them in ascending order. A plain column is its own guard. Other series have none.
  std::uint64_t column = 0;
  std::vector<std::uint64_t> guards{};
  bool has_extremes = false;
  bool has_deviation = false;
  bool keeps_values = false;

  [[nodiscard]] bool serves(const series_identity& wanted) const {
    return has_extremes >= wanted.has_extremes && has_deviation >= wanted.has_deviation &&
           keeps_values >= wanted.keeps_values;
  }
};

/// What stands at each place of a `kernel_summary`.
struct summary_layout {
  summary_layout(const graph& nodes, std::span<const series_plan> gathered, std::vector<std::string> read,
                 std::vector<std::string> kept);
  explicit summary_layout(const recording& plan);

  std::vector<series_identity> series;
  /// The names of the first stage's columns, and of those in a kept row.
  std::vector<std::string> columns;
  std::vector<std::string> row_columns;
};

/// Moves what one program has gathered to the places of another, such as the same request in a later release.
class summary_converter {
 public:
  summary_converter(summary_layout from, summary_layout to);

  [[nodiscard]] kernel_summary operator()(const kernel_summary& kernel) const;

 private:
  using places = std::vector<std::optional<std::size_t>>;

  [[nodiscard]] std::optional<std::size_t> complete_series(const stage_summary& gathered,
                                                           const series_identity& wanted) const;
  [[nodiscard]] std::optional<std::size_t> stand_in(const stage_summary& gathered,
                                                    const series_identity& wanted) const;

  summary_layout from_;
  summary_layout to_;
  /// By place in `to_`: the same in `from_`.
  places series_;
  places columns_;
  places row_columns_;
  std::multimap<std::uint64_t, std::size_t> series_by_column_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/summary/conversion.ipp>
#endif
