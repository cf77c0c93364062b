#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace wavemeter {

class catalog;

/// What a report shows, and how.
struct analyze_options {
  /// Ids ("2", "17.1", "17.1.2"), keys, key groups ("l2") or panel titles; none means everything.
  /// "advice" selects no table, and has a summary gather what `advise` needs.
  std::vector<std::string> blocks{};
  normalization per = normalization::per_kernel;
  time_unit time = time_unit::ns;
  averaging average = averaging::pooled;
  grouping by = grouping::none;
  /// How many kernels and dispatches panel 0 lists; 0 means all.
  std::size_t listed = 10;
  /// As `roofline_options::data_types`.
  std::vector<std::string> roofline_types{};
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  execution run{};
};

}  // namespace wavemeter
