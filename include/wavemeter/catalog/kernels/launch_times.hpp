#pragma once

// What takes the single dispatches of a profile, and so a summary cannot tell.

#include <wavemeter/core/result.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/data/table.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace wavemeter::detail {

/// The launch that stands out most from a kernel's others of the same grid on the same GPU.
struct slowest_launch {
  /// Its time over the others' mean. It is 1 if no launch has others.
  double ratio = 1;
  /// In nanoseconds, what the slowest launch of each grid and GPU took beyond that mean, added up.
  double excess = 0;
  double dispatch = missing_value;
  double launch = missing_value;

  [[nodiscard]] std::array<double, 4> values() const { return {ratio, excess, dispatch, launch}; }
};

/// By `kernel_id`; empty for a profile without times.
inline std::vector<slowest_launch> slowest_launches(const selection& dispatches) {
  const table& data = table_of(dispatches.profile());
  const std::vector<double> times = data.durations();
  if (times.empty()) return {};
  const std::vector<double> grids = data.values("Grid_Size");
  struct like_launches {
    row_index slowest;
    double others = 0;
    double others_time = 0;
  };
  std::map<std::tuple<std::uint32_t, double, std::uint32_t, std::uint32_t>, like_launches> alike;
  rows_of(dispatches).for_each([&](row_index row) {
    if (is_missing(times[row])) return;
    const double grid = grids.empty() || is_missing(grids[row]) ? 0 : grids[row];
    const auto [entry, is_new] = alike.try_emplace(
        {data.kernel(row).value, grid, data.node(row), data.gpu(row).value}, like_launches{row});
    if (is_new) return;
    like_launches& seen = entry->second;
    ++seen.others;
    seen.others_time += std::min(times[row], times[seen.slowest]);
    if (times[row] > times[seen.slowest]) seen.slowest = row;
  });

  std::vector<slowest_launch> kernels(data.kernel_names().size());
  for (const auto& [shape, seen] : alike) {
    if (seen.others_time <= 0) continue;
    slowest_launch& kernel = kernels[std::get<0>(shape)];
    const double usual = seen.others_time / seen.others;
    kernel.excess += times[seen.slowest] - usual;
    if (times[seen.slowest] / usual <= kernel.ratio) continue;
    kernel.ratio = times[seen.slowest] / usual;
    kernel.dispatch = static_cast<double>(data.id(seen.slowest).value);
    kernel.launch = data.launch(seen.slowest);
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
