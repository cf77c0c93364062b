#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/data/read_blocks.hpp>
#include <wavemeter/data/table.hpp>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE table::table(table_parts parts)
    : parts_{std::move(parts)}, columns_{std::move(parts_.columns)} {
  launch_list& launches = parts_.launches;
  if (launches.kernel_names.empty()) launches.kernel_names.emplace_back();
  if (launches.node_names.empty()) launches.node_names.emplace_back();
  if (!launches.kernels.empty()) rank_kernels();
}

WAVEMETER_INLINE void table::rank_kernels() {
  launch_list& launches = parts_.launches;
  std::vector<double> totals(launches.kernel_names.size());
  if (const auto duration = columns_.find("Duration")) {
    std::array<const double*, 1> times{};
    read_blocks(*source().open({&*duration, 1}), row_set{0, size()}, 0, size(), times,
                [&](std::span<const row_index> rows) {
                  for (std::size_t i = 0; i < rows.size(); ++i) {
                    if (!is_missing(times[0][i])) totals[launches.kernels[rows[i]]] += times[0][i];
                  }
                });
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

WAVEMETER_INLINE void table::number_launches() const {
  const std::lock_guard guard{kept_lock_};
  if (has_launch_numbers_) return;
  std::vector<std::uint32_t> so_far(kernel_names().size());
  launch_numbers_.resize(size());
  for (row_index row = 0, first_of_node = 0; row < size(); ++row) {
    for (; node(first_of_node) != node(row); ++first_of_node) so_far[kernel(first_of_node).value] = 0;
    launch_numbers_[row] = ++so_far[kernel(row).value];
  }
  has_launch_numbers_ = true;
}

WAVEMETER_INLINE std::uint32_t table::launch(row_index row) const {
  if (parts_.launches.kernels.empty() && parts_.launches.nodes.empty()) return row + 1;
  if (!has_launch_numbers_) number_launches();
  return launch_numbers_[row];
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
