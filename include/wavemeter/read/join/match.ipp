#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/formats/kernel_names.hpp>
#include <wavemeter/read/join/match.hpp>
#include <wavemeter/read/join/pairing.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <functional>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE row_map::row_map(std::vector<row_index> rows)
    : size_{rows.size()}, absent_{static_cast<std::size_t>(std::ranges::count(rows, absent_row))} {
  const bool is_in_step = rows.empty() || (rows.back() == rows.size() - 1 && std::ranges::is_sorted(rows));
  if (!is_in_step) rows_ = std::move(rows);
}

WAVEMETER_INLINE row_map rows_by_id(const pass_data& pass) {
  if (pass.launches.is_in_id_order()) return row_map{pass.launches.size()};
  std::vector<std::pair<std::uint64_t, row_index>> ids;
  ids.reserve(pass.launches.size());
  for (const launch& each : pass.launches) ids.emplace_back(each.id, ids.size());
  std::ranges::sort(ids);
  std::vector<row_index> rows;
  rows.reserve(ids.size());
  for (const auto& [id, row] : ids) rows.push_back(row);
  return row_map{std::move(rows)};
}

WAVEMETER_INLINE launch_table launches_in(const pass_data& pass, const row_map& rows) {
  if (rows.listed().empty()) return pass.launches;
  launch_table launches;
  launch_table::walker all{pass.launches};
  for (const row_index row : rows.listed()) launches.push_back(all[row]);
  return launches;
}

WAVEMETER_INLINE launch_table with_times_of(const launch_table& launches, const pass_data& pass,
                                            const row_map& rows) {
  launch_table timed;
  launch_table::walker times{pass.launches};
  for (launch each : launches) {
    if (const row_index row = rows[timed.size()]; row != absent_row) copy_times(times[row], each);
    timed.push_back(each);
  }
  return timed;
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

  [[nodiscard, gnu::always_inline]] launch_key of_main(const launch& each) const {
    const std::uint64_t correlation = by_correlation_ ? each.correlation : 0;
    return {by_id_ ? each.id : correlation, by_gpu_ ? each.gpu : 0, each.kernel,
            by_grid_ && !is_missing(each.grid) ? each.grid : -1};
  }

  [[nodiscard, gnu::always_inline]] launch_key of_pass(const launch& each) const {
    launch_key key = of_main(each);
    key.kernel = kernel_in_main_[each.kernel];
    if (gpu_in_main_.empty()) return key;
    if (const auto moved = gpu_in_main_.find(each.gpu); moved != gpu_in_main_.end()) key.gpu = moved->second;
    return key;
  }

  /// A quick test for the usual case: whether the rows of both have equal keys, in their order and by a plain
  /// rule.
  [[nodiscard]] bool are_plainly_in_step(const launch_table& main, const launch_table& pass,
                                         unsigned threads) const {
    if (by_id_ || by_correlation_ || !gpu_in_main_.empty() || main.size() != pass.size() ||
        !pass.is_in_id_order())
      return false;
    constexpr std::size_t part_rows = 16 * block_rows;
    std::atomic<bool> are_equal{true};
    for_parts(main.size(), part_rows, threads, [&](std::size_t, std::size_t first, std::size_t end) {
      for (; first < end && are_equal; first += block_rows) {
        if (!have_equal_keys(main, pass, first, std::min(block_rows, end - first))) are_equal = false;
      }
    });
    return are_equal;
  }

 private:
  /// For up to a block of rows.
  [[nodiscard]] bool have_equal_keys(const launch_table& main, const launch_table& pass, std::size_t first,
                                     std::size_t count) const {
    const auto are_equal = [&](launch_column column) {
      std::array<double, block_rows> ours;
      std::array<double, block_rows> theirs;
      main.read(column, first, {ours.data(), count});
      pass.read(column, first, {theirs.data(), count});
      if (column == launch_column::kernel) {
        for (double& kernel : std::span{theirs}.first(count))
          kernel = kernel_in_main_[static_cast<std::uint32_t>(kernel)];
      }
      return std::memcmp(ours.data(), theirs.data(), count * sizeof(double)) == 0;
    };
    const bool has_other_gpus = by_gpu_ && (first == 0 || !main.is_of_one_gpu() || !pass.is_of_one_gpu());
    return are_equal(launch_column::kernel) && (!has_other_gpus || are_equal(launch_column::gpu)) &&
           (!by_grid_ || are_equal(launch_column::grid));
  }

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

WAVEMETER_INLINE row_map matching_rows(const launch_table& launches, const pass_data& main,
                                       const pass_data& pass, launch_identity identity, unsigned threads) {
  const launch_keys keys{main, pass, identity};
  if (keys.are_plainly_in_step(launches, pass.launches, threads)) return row_map{launches.size()};
  launch_table::walker of_main{launches};
  launch_table::walker of_pass{pass.launches};
  row_map by_id = rows_by_id(pass);
  std::size_t in_step = 0;
  while (launches.size() == by_id.size() && in_step < by_id.size() &&
         keys.of_main(of_main[in_step]) == keys.of_pass(of_pass[by_id[in_step]]))
    ++in_step;
  if (in_step == launches.size() && in_step == by_id.size()) return by_id;

  // For each key, a list of the rows that wait for a launch.
  std::unordered_map<launch_key, row_index, launch_key_hash> first;
  std::vector<row_index> next(by_id.size());
  for (std::size_t i = by_id.size(); i-- > 0;) {
    const row_index row = by_id[i];
    next[row] = std::exchange(first.try_emplace(keys.of_pass(of_pass[row]), absent_row).first->second, row);
  }
  std::vector<row_index> rows(launches.size(), absent_row);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto waiting = first.find(keys.of_main(of_main[i]));
    if (waiting != first.end() && waiting->second != absent_row)
      rows[i] = std::exchange(waiting->second, next[waiting->second]);
  }
  return row_map{std::move(rows)};
}

WAVEMETER_INLINE std::string lack_in(const row_map& rows, std::string_view what) {
  const std::size_t lacking = rows.absent();
  if (lacking == 0) return {};
  return fmt::format("it lacks {} of {}, for which its {} missing", lacking,
                     counted(rows.size(), "dispatch", "dispatches"), what);
}

}  // namespace wavemeter::detail
