#pragma once

#include <wavemeter/data/table.hpp>
#include <wavemeter/eval/run/block_runner.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// What a stage has gathered of each kernel that it has met.
using kernel_summaries = std::map<kernel_id, stage_summary>;

/// Leaves in `later` the kernels that `into` had already.
inline void merge_kernels(kernel_summaries& into, kernel_summaries& later, const stage& plan) {
  std::erase_if(later, [](const auto& kernel) { return kernel.second.dispatches == 0; });
  into.merge(later);
  for (const auto& [kernel, gathered] : later) into.at(kernel).merge(gathered, plan);
}

/// Runs the first stage of a program's kernel part on the blocks that are read for its main part.
class kernel_splitter {
 public:
  /// Adds what the stage reads to `opened`, the columns that each block will have.
  kernel_splitter(const program& by_kernel, const table& data, std::vector<column_id>& opened)
      : plan_{&by_kernel.stages().front()}, data_{&data}, runner_{*plan_}, columns_(plan_->columns.size()) {
    runner_.set_scalars(scalar_values{by_kernel}.by_node());
    for (const column_id column : plan_->columns) {
      places_.push_back(static_cast<std::size_t>(std::ranges::find(opened, column) - opened.begin()));
      if (places_.back() == opened.size()) opened.push_back(column);
    }
  }

  void run(std::span<const row_index> rows, std::span<const double* const> block, kernel_summaries& into) {
    order_.clear();
    for (const row_index row : rows)
      order_.push_back(std::uint64_t{data_->kernel(row).value} << 32U | order_.size());
    for (std::size_t i = 0; i < places_.size(); ++i) columns_[i] = block[places_[i]];
    if (!std::is_sorted(order_.begin(), order_.end())) sort_by_kernel();

    parts_.clear();
    for (std::size_t at = 0; at < order_.size(); ++at) {
      if (at == 0 || kernel_at(at) != kernel_at(at - 1))
        parts_.push_back({at, 0, &into.try_emplace(kernel_at(at), *plan_).first->second});
      ++parts_.back().rows;
    }
    runner_.run(columns_, parts_);
  }

 private:
  [[nodiscard]] kernel_id kernel_at(std::size_t at) const {
    return kernel_id{static_cast<std::uint32_t>(order_[at] >> 32U)};
  }

  void sort_by_kernel() {
    std::sort(order_.begin(), order_.end());
    sorted_.make_room(columns_.size(), order_.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i] == zero_block.data()) continue;
      double* const sorted = sorted_.column(i);
      for (std::size_t at = 0; at < order_.size(); ++at)
        sorted[at] = columns_[i][static_cast<std::uint32_t>(order_[at])];
      columns_[i] = sorted;
    }
  }

  const stage* plan_;
  const table* data_;
  block_runner runner_;
  /// By the stage's columns: where each is among the opened ones.
  std::vector<std::size_t> places_;
  std::vector<const double*> columns_;
  /// Each row's kernel, above its place in the block.
  std::vector<std::uint64_t> order_;
  std::vector<block_part> parts_;
  block_buffer sorted_;
};

}  // namespace wavemeter::detail
