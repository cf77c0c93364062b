#pragma once

#include <wavemeter/eval/program.hpp>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace wavemeter::detail {

/// What a series' reductions need, bar quantiles, in a fixed size.
struct moments {
  double count = 0;
  double sum = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  /// The sum of squared distances from the mean, which unlike the sum of squares does not cancel.
  double spread = 0;

  void merge(const moments& other, bool with_spread) {
    if (with_spread && count > 0 && other.count > 0) {
      const double gap = other.sum / other.count - sum / count;
      spread += gap * gap * (count * other.count / (count + other.count));
    }
    spread += other.spread;
    count += other.count;
    sum += other.sum;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

/// What one stage has gathered from some dispatches. Summaries of the same stage merge.
struct stage_summary {
  std::uint64_t dispatches = 0;
  /// By series.
  std::vector<moments> series;
  /// By series: the values that are not missing, for those series that have quantiles.
  std::vector<std::vector<double>> kept;
  /// By the stage's columns: whether a dispatch had a value. It explains missing results.
  std::vector<std::uint8_t> column_seen;

  explicit stage_summary(const stage& plan)
      : series(plan.series.size()), kept(plan.series.size()), column_seen(plan.columns.size()) {}

  void merge(const stage_summary& other, const stage& plan) {
    dispatches += other.dispatches;
    for (std::size_t i = 0; i < series.size(); ++i) {
      series[i].merge(other.series[i], plan.series[i].needs_deviation);
      if (!other.kept[i].empty()) kept[i].insert(kept[i].end(), other.kept[i].begin(), other.kept[i].end());
    }
    for (std::size_t i = 0; i < column_seen.size(); ++i) column_seen[i] |= other.column_seen[i];
  }

  /// Forgets the dispatches and keeps the memory.
  void clear() {
    dispatches = 0;
    std::fill(series.begin(), series.end(), moments{});
    for (auto& values : kept) values.clear();
    std::fill(column_seen.begin(), column_seen.end(), std::uint8_t{0});
  }
};

}  // namespace wavemeter::detail
