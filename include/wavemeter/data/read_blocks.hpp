#pragma once

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/data/row_set.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace wavemeter::detail {

/// Reads the rows at positions `first` up to `last` of `rows`, a block at a time. `columns` points at a
/// block's values while `visit` is given its rows.
void read_blocks(block_reader& reader, const row_set& rows, std::size_t first, std::size_t last,
                 std::span<const double*> columns, const auto& visit) {
  std::array<row_index, block_rows> indices{};
  for (; first < last; first += block_rows) {
    const auto block = std::span{indices}.first(std::min(block_rows, last - first));
    const bool consecutive = rows.copy(first, block);
    reader.read({.rows = block, .consecutive = consecutive}, columns);
    visit(block);
  }
}

}  // namespace wavemeter::detail
