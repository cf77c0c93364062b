#pragma once

#include <wavemeter/read/packed/packed_table.hpp>

#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE void packed_table::add_block(std::span<const double> values, std::size_t columns,
                                              common_layout* common) {
  if (values.empty()) return;
  auto layout = common != nullptr ? common->fitting(values, columns) : tightest_layout(values, columns);
  const packed_block& added =
      *blocks_.emplace_back(std::make_shared<const packed_block>(values, std::move(layout)));
  first_rows_.push_back(size() + added.rows());
  bytes_ += added.bytes();
}

WAVEMETER_INLINE void packed_table::append(const packed_table& later) {
  for (const std::shared_ptr<const packed_block>& added : later.blocks_) {
    blocks_.push_back(added);
    first_rows_.push_back(size() + added->rows());
  }
  bytes_ += later.bytes_;
}

}  // namespace wavemeter::detail
