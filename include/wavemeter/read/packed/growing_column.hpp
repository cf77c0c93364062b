#pragma once

#include <wavemeter/core/missing.hpp>
#include <wavemeter/data/column_source.hpp>
#include <wavemeter/read/packed/packed_block.hpp>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// A column that is packed as it grows. A value may still be set later, which unpacks its block for good.
class growing_column {
 public:
  [[nodiscard]] std::size_t size() const { return full_.size() * block_rows + last_.size(); }

  /// Missing past the end.
  [[nodiscard]] double at(std::size_t row) const {
    if (row >= size()) return missing_value;
    if (row / block_rows == full_.size()) return last_[row % block_rows];
    const full_block& block = full_[row / block_rows];
    return block.packed ? block.packed->at(row % block_rows, 0) : block.plain[row % block_rows];
  }

  /// Writes `count` values from row `first` on to every `step`-th place of `out`.
  void read(std::size_t first, std::size_t count, double* out, std::size_t step = 1) const {
    while (count != 0) {
      const std::size_t index = first / block_rows;
      const std::size_t some = std::min(count, block_rows - first % block_rows);
      if (index < full_.size() && full_[index].packed) {
        full_[index].packed->read(0, first % block_rows, some, out, step);
      } else {
        for (std::size_t i = 0; i < some; ++i) out[i * step] = at(first + i);
      }
      count -= some;
      if (count != 0) out += some * step;
      first += some;
    }
  }

  void push_back(double value) {
    if (last_.size() == block_rows) pack_last();
    last_.push_back(value);
  }

  /// Any rows between the end and this one are missing.
  void set(std::size_t row, double value) {
    while (size() < row) push_back(missing_value);
    if (row == size()) return push_back(value);
    (row / block_rows == full_.size() ? last_ : unpacked(full_[row / block_rows]))[row % block_rows] = value;
  }

  /// Frees a block of rows, which must not be used again.
  void release(std::size_t block) {
    if (block < full_.size()) full_[block] = {};
  }

 private:
  struct full_block {
    std::optional<packed_block> packed{};
    std::vector<double> plain{};
  };

  [[gnu::noinline]] void pack_last() {
    full_.push_back({.packed = packed_block{last_, tightest_layout(last_, 1)}});
    last_.clear();
  }

  static std::vector<double>& unpacked(full_block& block) {
    if (const std::optional<packed_block> packed = std::exchange(block.packed, std::nullopt)) {
      block.plain.resize(block_rows);
      packed->read(0, 0, block_rows, block.plain.data(), 1);
    }
    return block.plain;
  }

  std::vector<full_block> full_;
  std::vector<double> last_;
};

}  // namespace wavemeter::detail
