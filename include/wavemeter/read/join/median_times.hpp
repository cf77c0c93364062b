#pragma once

// Each pass of a long profile times the dispatch again.

#include <wavemeter/read/join/match.hpp>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// The median of durations that each count `rows` times, from those of one dispatch in rising order.
inline double weighted_median(std::span<const timing> timings) {
  std::uint64_t total = 0;
  for (const timing& each : timings) total += each.rows;
  const auto at = [&](std::uint64_t position) {
    auto each = timings.begin();
    for (; position >= each->rows; ++each) position -= each->rows;
    return each->duration;
  };
  return at((total - 1) / 2) / 2 + at(total / 2) / 2;
}

/// The timings of the dispatches from `first` up to `last`, sorted. `rows` has each pass's rows by dispatch.
inline std::vector<timing> timings_between(std::size_t first, std::size_t last,
                                           std::span<pass_data* const> passes,
                                           std::span<const row_map> rows) {
  std::vector<timing> found;
  for (std::size_t index = 0; index < passes.size(); ++index) {
    if (rows[index].empty() || passes[index]->timings.empty()) continue;
    std::vector<row_index> dispatch_of(passes[index]->launches.size(), absent_row);
    for (std::size_t i = first; i < last; ++i) {
      if (rows[index][i] != absent_row) dispatch_of[rows[index][i]] = static_cast<row_index>(i);
    }
    passes[index]->timings.for_each([&](timing each) {
      each.dispatch = dispatch_of[each.dispatch];
      if (each.dispatch != absent_row && !is_missing(each.duration)) found.push_back(each);
    });
  }
  std::ranges::sort(found, {}, [](const timing& each) { return std::pair{each.dispatch, each.duration}; });
  return found;
}

/// `launches`, each with the median of the durations that the passes give it.
inline launch_table with_median_durations(const launch_table& launches, std::span<pass_data* const> passes,
                                          std::span<const row_map> rows) {
  // A part at a time, as all the timings unpacked would take more memory than the counters.
  constexpr std::size_t most_parts = 16;
  const std::size_t part = std::max(launches.size() / most_parts + 1, std::size_t{1} << 16U);
  launch_table timed;
  launch_table::walker all{launches};
  while (timed.size() < launches.size()) {
    const std::size_t last = std::min(launches.size(), timed.size() + part);
    const std::vector<timing> timings = timings_between(timed.size(), last, passes, rows);
    for (auto first = timings.begin(); timed.size() < last;) {
      const auto end =
          std::find_if(first, timings.end(), [&](auto& each) { return each.dispatch != timed.size(); });
      launch each = all[timed.size()];
      if (first != end) each.duration = weighted_median({first, end});
      timed.push_back(each);
      first = end;
    }
  }
  return timed;
}

}  // namespace wavemeter::detail
