#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/column_source.hpp>

#include <memory>
#include <span>
#include <vector>

namespace wavemeter::detail {

inline constexpr row_index absent_row = ~row_index{0};

/// A pass, and which of its rows stands for each dispatch of a rank.
struct joined_pass {
  std::shared_ptr<const column_source> source{};
  /// Empty when they are the same.
  std::vector<row_index> rows{};
};

/// Where a rank keeps a column.
struct column_place {
  static constexpr std::uint32_t nowhere = ~std::uint32_t{0};
  std::uint32_t pass = nowhere;
  column_id column = 0;
};

struct joined_rank {
  std::size_t size = 0;
  std::vector<joined_pass> passes{};
  /// By the table's column; those past its end are nowhere.
  std::vector<column_place> places{};
};

/// The passes of each rank side by side, and the ranks one under another.
std::shared_ptr<const column_source> make_joined_source(std::vector<joined_rank> ranks);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/joined_source.ipp>
#endif
