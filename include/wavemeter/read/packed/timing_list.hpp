#pragma once

#include <wavemeter/core/missing.hpp>
#include <wavemeter/read/packed/packed_table.hpp>

#include <vector>

namespace wavemeter::detail {

/// A duration that `rows` rows of a long file give to one dispatch.
struct timing {
  row_index dispatch = 0;
  std::uint32_t rows = 0;
  double duration = missing_value;
};

/// Packed, since a dispatch has one for each pass.
class timing_list {
 public:
  [[nodiscard]] std::size_t size() const { return packed_.size() + open_.size() / fields; }
  [[nodiscard]] bool empty() const { return size() == 0; }

  void push_back(const timing& added) {
    open_.insert(open_.end(),
                 {static_cast<double>(added.dispatch), static_cast<double>(added.rows), added.duration});
    if (open_.size() < fields * block_rows) return;
    packed_.add_block(open_, fields);
    open_.clear();
  }

  void for_each(const auto& visit) const {
    const auto take = [&](double dispatch, double rows, double duration) {
      visit(timing{static_cast<row_index>(dispatch), static_cast<std::uint32_t>(rows), duration});
    };
    for (std::size_t index = 0; index < packed_.block_count(); ++index) {
      const packed_block& block = packed_.block(index);
      for (std::size_t row = 0; row < block.rows(); ++row)
        take(block.at(row, 0), block.at(row, 1), block.at(row, 2));
    }
    for (std::size_t at = 0; at < open_.size(); at += fields) take(open_[at], open_[at + 1], open_[at + 2]);
  }

 private:
  static constexpr std::size_t fields = 3;

  packed_table packed_;
  std::vector<double> open_;
};

}  // namespace wavemeter::detail
