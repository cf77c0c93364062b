#pragma once

// What takes the single dispatches of a profile, and so a summary cannot tell.

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/data/merge_queue.hpp>
#include <wavemeter/data/read_blocks.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/data/table.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// The launch that stands out most from a kernel's others of the same grid on the same GPU.
struct slowest_launch {
  /// Its time over the others' mean. It is 1 if no launch has others.
  double ratio = 1;
  /// In nanoseconds, what the slowest launch of each grid and GPU took beyond that mean, added up.
  double excess = 0;
  std::optional<row_index> row{};

  /// `place` is one among `slowest_variables`.
  [[nodiscard]] double value(std::size_t place, const table& data) const {
    if (place < 2) return place == 0 ? ratio : excess;
    if (!row) return missing_value;
    return place == 2 ? static_cast<double>(data.id(*row).value) : data.launch(*row);
  }
};

/// Launches of one kernel with one grid on one GPU.
struct slowest_and_others {
  row_index slowest = 0;
  double slowest_time = 0;
  double others = 0;
  double others_time = 0;

  void merge(const slowest_and_others& later) {
    others += later.others + 1;
    others_time += later.others_time + std::min(later.slowest_time, slowest_time);
    if (later.slowest_time > slowest_time)
      std::tie(slowest, slowest_time) = std::pair{later.slowest, later.slowest_time};
  }
};

/// The kernel, the grid, the node and the GPU.
using launch_shape = std::tuple<std::uint32_t, double, std::uint32_t, std::uint32_t>;
using launches_by_shape = std::map<launch_shape, slowest_and_others>;

/// Of the dispatches at positions `first` up to `last`. `columns` is the time and any grid.
inline launches_by_shape sort_by_shape(const selection& dispatches, std::size_t first, std::size_t last,
                                       std::span<const column_id> columns) {
  const table& data = table_of(dispatches.profile());
  launches_by_shape alike;
  // By kernel, as most launch with the shape of the time before.
  std::array<launches_by_shape::value_type*, 1024> latest{};
  const auto take = [&](row_index row, double time, double grid) {
    const launch_shape shape{data.kernel(row).value, is_missing(grid) ? 0 : grid, data.node(row),
                             data.gpu(row).value};
    auto*& entry = latest.at(std::get<0>(shape) % latest.size());
    if (entry == nullptr || entry->first != shape) {
      const auto [found, is_new] = alike.try_emplace(shape, slowest_and_others{row, time});
      entry = &*found;
      if (is_new) return;
    }
    entry->second.merge({row, time});
  };
  std::vector<const double*> block(columns.size());
  read_blocks(*data.source().open(columns), rows_of(dispatches), first, last, block,
              [&](std::span<const row_index> rows) {
                for (std::size_t i = 0; i < rows.size(); ++i) {
                  if (!is_missing(block[0][i]))
                    take(rows[i], block[0][i], block.size() > 1 ? block[1][i] : 0);
                }
              });
  return alike;
}

/// By `kernel_id`; empty for a profile without times.
inline std::vector<slowest_launch> slowest_launches(const selection& dispatches, unsigned threads) {
  const table& data = table_of(dispatches.profile());
  const auto duration = data.columns().find("Duration");
  if (!duration || data.size() == 0) return {};
  std::vector<column_id> columns{*duration};
  if (const auto grid = data.columns().find("Grid_Size")) columns.push_back(*grid);
  constexpr std::size_t part_rows = 8192;
  launches_by_shape alike;
  merge_queue<launches_by_shape> queue;
  for_parts(dispatches.size(), part_rows, threads,
            [&](std::size_t index, std::size_t first, std::size_t end) {
              launches_by_shape part = sort_by_shape(dispatches, first, end, columns);
              queue.add(index, part, [&](launches_by_shape& later) {
                alike.merge(later);
                for (const auto& [shape, seen] : later) alike.at(shape).merge(seen);
              });
            });

  std::vector<slowest_launch> kernels(data.kernel_names().size());
  for (const auto& [shape, seen] : alike) {
    if (seen.others_time <= 0) continue;
    slowest_launch& kernel = kernels[std::get<0>(shape)];
    const double usual = seen.others_time / seen.others;
    kernel.excess += seen.slowest_time - usual;
    if (seen.slowest_time / usual <= kernel.ratio) continue;
    kernel.ratio = seen.slowest_time / usual;
    kernel.row = seen.slowest;
  }
  return kernels;
}

/// The time of all of a profile's dispatches.
inline double whole_time(const table& data) {
  double total = 0;
  for (const double time : data.durations()) total += is_missing(time) ? 0 : time;
  return total;
}

/// By `kernel_id`, the nanoseconds for which a GPU ran nothing just before the selected dispatches. It is
/// empty unless the profile is of one pass, since joined passes have no common timeline.
inline std::vector<double> idle_times(const selection& dispatches) {
  const table& data = table_of(dispatches.profile());
  if (std::ranges::any_of(data.columns().columns(), [](const column_info& each) { return each.pass != 0; }))
    return {};
  const std::vector<double> starts = data.values("Start_Timestamp");
  const std::vector<double> times = data.durations();
  std::vector<row_index> rows;
  for (row_index row = 0; row < std::min(starts.size(), times.size()); ++row) {
    if (!is_missing(starts[row] + times[row])) rows.push_back(row);
  }
  if (rows.size() < 2) return {};
  const auto gpu_of = [&](row_index row) {
    return std::uint64_t{data.node(row)} << 32U | data.gpu(row).value;
  };
  const auto is_earlier = [&](row_index a, row_index b) {
    return std::tuple{gpu_of(a), starts[a], a} < std::tuple{gpu_of(b), starts[b], b};
  };
  if (!std::is_sorted(rows.begin(), rows.end(), is_earlier)) std::sort(rows.begin(), rows.end(), is_earlier);

  std::vector<bool> is_selected(data.size());
  rows_of(dispatches).for_each([&](row_index row) { is_selected[row] = true; });
  std::vector<double> idle(data.kernel_names().size());
  // Times count from a GPU's first start, as timestamps can be too large to add a duration to.
  double origin = 0;
  double busy_until = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const row_index row = rows[i];
    if (i == 0 || gpu_of(row) != gpu_of(rows[i - 1]))
      std::tie(origin, busy_until) = std::pair{starts[row], 0.0};
    const double start = starts[row] - origin;
    if (is_selected[row]) idle[data.kernel(row).value] += std::max(start - busy_until, 0.0);
    busy_until = std::max(busy_until, start + times[row]);
  }
  return idle;
}

}  // namespace wavemeter::detail
