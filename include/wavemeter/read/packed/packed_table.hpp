#pragma once

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/read/packed/packed_block.hpp>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Blocks of the same columns, one under another. Copies share them.
class packed_table {
 public:
  /// Packs whole rows as one more block; none add nothing. Without `common`, it has a layout of its own.
  void add_block(std::span<const double> values, std::size_t columns, common_layout* common = nullptr);
  void append(const packed_table& later);

  [[nodiscard]] std::size_t size() const { return first_rows_.back(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] std::size_t block_count() const { return blocks_.size(); }
  [[nodiscard]] const packed_block& block(std::size_t index) const { return *blocks_[index]; }
  /// One past the last block, it is the size.
  [[nodiscard]] std::size_t first_row(std::size_t index) const { return first_rows_[index]; }
  [[nodiscard]] std::size_t block_of(std::size_t row) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(first_rows_, row) - first_rows_.begin()) - 1;
  }

  /// The same, and quicker if the row lies in block `near` or just after it.
  [[nodiscard]] std::size_t block_of(std::size_t row, std::size_t near) const {
    constexpr std::size_t reach = 4;
    if (near + reach >= first_rows_.size() || row < first_rows_[near] || row >= first_rows_[near + reach])
      return block_of(row);
    std::size_t index = near;
    for (std::size_t step = 1; step < reach; ++step) index += row >= first_rows_[near + step] ? 1U : 0U;
    return index;
  }

  /// What reading a block takes, side by side with the others', since a kernel's rows lie in all of them.
  struct block_view {
    const row_layout* layout;
    const unsigned char* bytes;
  };
  [[nodiscard]] const block_view& view(std::size_t index) const { return views_[index]; }

 private:
  void push_back(std::shared_ptr<const packed_block> added);

  std::vector<block_view> views_;
  std::vector<std::shared_ptr<const packed_block>> blocks_;
  std::vector<std::size_t> first_rows_{0};
  std::size_t bytes_ = 0;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/packed/packed_table.ipp>
#endif
