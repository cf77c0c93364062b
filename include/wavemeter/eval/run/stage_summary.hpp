#pragma once

#include <wavemeter/eval/compile/program.hpp>
#include <wavemeter/eval/run/moments.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace wavemeter::detail {

// What has been seen of a column, as bits.
inline constexpr std::uint8_t column_has_value = 1;
/// In some dispatch it was the sum of only some of a counter's instances.
inline constexpr std::uint8_t column_is_partial = 2;

/// What one stage has gathered from some dispatches. Summaries of the same stage merge.
struct stage_summary {
  std::uint64_t dispatches = 0;
  /// By series.
  std::vector<moments> series;
  /// By series: the values that are not missing, for those series that have quantiles.
  std::vector<std::vector<double>> kept;
  /// What a `quantile_sieve` has counted, if there is one.
  std::vector<std::uint64_t> sifted{};
  /// By the stage's columns: what has been seen of each. It explains missing and doubtful results.
  std::vector<std::uint8_t> column_seen;

  stage_summary(std::size_t series_count, std::size_t columns)
      : series(series_count), kept(series_count), column_seen(columns) {}
  explicit stage_summary(const stage& plan) : stage_summary{plan.series.size(), plan.columns.size()} {}

  void merge(const stage_summary& other, const stage& plan) {
    dispatches += other.dispatches;
    for (std::size_t i = 0; i < series.size(); ++i) {
      series[i].merge(other.series[i], plan.series[i].needs_deviation);
      if (!other.kept[i].empty()) kept[i].insert(kept[i].end(), other.kept[i].begin(), other.kept[i].end());
    }
    sifted.resize(std::max(sifted.size(), other.sifted.size()));
    for (std::size_t i = 0; i < other.sifted.size(); ++i) sifted[i] += other.sifted[i];
    for (std::size_t i = 0; i < column_seen.size(); ++i) column_seen[i] |= other.column_seen[i];
  }

  /// Forgets the dispatches and keeps the memory.
  void clear() {
    dispatches = 0;
    std::fill(series.begin(), series.end(), moments{});
    for (auto& values : kept) values.clear();
    sifted.clear();
    std::fill(column_seen.begin(), column_seen.end(), std::uint8_t{0});
  }
};

}  // namespace wavemeter::detail
