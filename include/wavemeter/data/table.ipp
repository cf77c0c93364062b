#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/data/table.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE table::table(table_parts parts)
    : parts_{std::move(parts)}, columns_{std::move(parts_.columns)} {
  launch_list& launches = parts_.launches;
  if (launches.kernel_names.empty()) launches.kernel_names.emplace_back();
  if (launches.node_names.empty()) launches.node_names.emplace_back();
  if (!launches.kernels.empty()) rank_kernels();
  if (!launches.kernels.empty() || !launches.nodes.empty()) number_launches();
}

WAVEMETER_INLINE void table::rank_kernels() {
  launch_list& launches = parts_.launches;
  const std::vector<double> times = durations();
  std::vector<double> totals(launches.kernel_names.size());
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (!is_missing(times[row])) totals[launches.kernels[row]] += times[row];
  }

  std::vector<std::uint32_t> by_rank(totals.size());
  std::iota(by_rank.begin(), by_rank.end(), 0U);
  sort_stably(by_rank, [&](auto a, auto b) { return totals[a] > totals[b]; });

  std::vector<std::uint32_t> rank_of(by_rank.size());
  std::vector<std::string> names;
  for (const std::uint32_t kernel : by_rank) {
    rank_of[kernel] = static_cast<std::uint32_t>(names.size());
    names.push_back(std::move(launches.kernel_names[kernel]));
  }
  launches.kernel_names = std::move(names);
  for (std::uint32_t& kernel : launches.kernels) kernel = rank_of[kernel];
}

WAVEMETER_INLINE void table::number_launches() {
  std::vector<std::uint32_t> so_far(kernel_names().size());
  launch_numbers_.resize(size());
  for (row_index row = 0; row < size(); ++row) {
    if (row > 0 && node(row) != node(row - 1)) std::fill(so_far.begin(), so_far.end(), 0U);
    launch_numbers_[row] = ++so_far[kernel(row).value];
  }
}

WAVEMETER_INLINE const std::vector<double>& table::kept(column_id column) const {
  const std::lock_guard guard{kept_lock_};
  if (const auto found = kept_.find(column); found != kept_.end()) return found->second;
  return kept_[column] = std::move(whole_columns(source(), {&column, 1}, size()).front());
}

WAVEMETER_INLINE std::vector<double> table::values(std::string_view column) const {
  const auto found = columns_.find(column);
  if (!found || size() == 0) return {};
  if (!source().value_in_memory(*found, 0)) return kept(*found);
  return std::move(whole_columns(source(), {&*found, 1}, size()).front());
}

WAVEMETER_INLINE double table::value(column_id column, row_index row) const {
  const auto current = source().value_in_memory(column, row);
  return current ? *current : kept(column)[row];
}

}  // namespace wavemeter::detail
