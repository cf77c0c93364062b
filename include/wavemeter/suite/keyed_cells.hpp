#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/core/config.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// A cell of a report under a name that outlasts any rearranging of the panels.
struct keyed_cell {
  /// The metric's key. A row without one has its id, or its table's style and its place: `top_kernels[0]`.
  std::string key{};
  /// Such as "Avg"; a column that is no statistic has its title.
  std::string_view shows{};
  const report_table* table = nullptr;
  std::size_t row = 0;
  std::size_t column = 0;
};

/// The report's cells in order. A value that several panels show appears once.
std::vector<keyed_cell> keyed_cells(const report& results);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/suite/keyed_cells.ipp>
#endif
