#pragma once

#include <wavemeter/read/packed/packed_table.hpp>

#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE void packed_table::add_block(std::span<const double> values, std::size_t columns,
                                              common_layout* common) {
  if (values.empty()) return;
  auto layout = common != nullptr ? common->fitting(values, columns) : tightest_layout(values, columns);
  push_back(std::make_shared<const packed_block>(values, std::move(layout)));
}

WAVEMETER_INLINE void packed_table::append(const packed_table& later) {
  for (const std::shared_ptr<const packed_block>& added : later.blocks_) push_back(added);
}

WAVEMETER_INLINE void packed_table::push_back(std::shared_ptr<const packed_block> added) {
  first_rows_.push_back(size() + added->rows());
  bytes_ += added->bytes();
  views_.push_back({&added->layout(), added->row_at(0)});
  blocks_.push_back(std::move(added));
}

}  // namespace wavemeter::detail
