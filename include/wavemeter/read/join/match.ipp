#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/formats/kernel_names.hpp>
#include <wavemeter/read/join/match.hpp>
#include <wavemeter/read/join/pairing.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE std::vector<row_index> rows_by_id(const pass_data& pass) {
  std::vector<row_index> rows(pass.launches.size());
  std::iota(rows.begin(), rows.end(), row_index{0});
  const auto id = [&](row_index row) { return pass.launches[row].id; };
  if (!std::ranges::is_sorted(rows, {}, id))
    sort_stably(rows, [&](row_index a, row_index b) { return id(a) < id(b); });
  return rows;
}

struct launch_key {
  std::uint64_t id = 0;
  std::uint32_t gpu = 0;
  std::uint32_t kernel = 0;
  double grid = 0;
  bool operator==(const launch_key&) const = default;
};

struct launch_key_hash {
  std::size_t operator()(const launch_key& key) const {
    return key.id + (std::size_t{key.gpu} << 24U) + (std::size_t{key.kernel} << 40U) +
           std::hash<double>{}(key.grid);
  }
};

/// Keys from what both passes say of a launch, in the main one's numbering.
class launch_keys {
 public:
  launch_keys(const pass_data& main, const pass_data& pass, launch_identity identity)
      : by_gpu_{main.has_gpu && pass.has_gpu},
        by_grid_{main.has_grid && pass.has_grid},
        by_id_{identity == launch_identity::id && main.has_ids && pass.has_ids},
        by_correlation_{identity == launch_identity::id && !by_id_ && has_correlations(main) &&
                        has_correlations(pass)},
        gpu_in_main_{moved_gpus(gpus_of(main), gpus_of(pass))} {
    name_pool names;
    for (const std::string& name : *main.kernel_names) names.number_of(name);
    for (const std::string& name : *pass.kernel_names) kernel_in_main_.push_back(names.number_of(name));
  }

  [[nodiscard]] launch_key of_main(const launch& each) const {
    const std::uint64_t correlation = by_correlation_ ? each.correlation : 0;
    return {by_id_ ? each.id : correlation, by_gpu_ ? each.gpu : 0, each.kernel,
            by_grid_ && !is_missing(each.grid) ? each.grid : -1};
  }

  [[nodiscard]] launch_key of_pass(const launch& each) const {
    launch_key key = of_main(each);
    key.kernel = kernel_in_main_[each.kernel];
    if (gpu_in_main_.empty()) return key;
    if (const auto moved = gpu_in_main_.find(each.gpu); moved != gpu_in_main_.end()) key.gpu = moved->second;
    return key;
  }

 private:
  static bool has_correlations(const pass_data& pass) {
    return std::ranges::any_of(pass.launches, [](const launch& each) { return each.correlation != 0; });
  }

  bool by_gpu_;
  bool by_grid_;
  bool by_id_;
  bool by_correlation_;
  std::map<std::uint32_t, std::uint32_t> gpu_in_main_;
  std::vector<std::uint32_t> kernel_in_main_;
};

WAVEMETER_INLINE std::vector<row_index> matching_rows(std::span<const launch> launches, const pass_data& main,
                                                      const pass_data& pass, launch_identity identity) {
  const launch_keys keys{main, pass, identity};
  const auto main_key = [&](const launch& each) { return keys.of_main(each); };
  const auto pass_key = [&](row_index row) { return keys.of_pass(pass.launches[row]); };
  std::vector<row_index> rows = rows_by_id(pass);
  if (std::ranges::equal(launches, rows, {}, main_key, pass_key)) return rows;

  // For each key, a list of the rows that wait for a launch.
  std::unordered_map<launch_key, row_index, launch_key_hash> first;
  std::vector<row_index> next(rows.size());
  std::for_each(rows.rbegin(), rows.rend(), [&](row_index row) {
    next[row] = std::exchange(first.try_emplace(pass_key(row), absent_row).first->second, row);
  });
  rows.assign(launches.size(), absent_row);
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const auto waiting = first.find(main_key(launches[i]));
    if (waiting != first.end() && waiting->second != absent_row)
      rows[i] = std::exchange(waiting->second, next[waiting->second]);
  }
  return rows;
}

WAVEMETER_INLINE std::string lack_in(std::span<const row_index> rows, std::string_view what) {
  const auto lacking = std::ranges::count(rows, absent_row);
  if (lacking == 0) return {};
  return fmt::format("it lacks {} of {}, for which its {} missing", lacking,
                     counted(rows.size(), "dispatch", "dispatches"), what);
}

}  // namespace wavemeter::detail
