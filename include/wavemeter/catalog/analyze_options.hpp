#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace wavemeter {

class catalog;

/// The order of a kernel's sampled instructions: the most sampled first, or as they lie in the code.
enum class sample_sorting { count, offset };

/// What a report shows, and how.
struct analyze_options {
  /// Ids ("2", "17.1", "17.1.2"), keys, key groups ("l2") or panel titles; none means everything.
  /// "advice" selects no table: it gives a report its `advised`, and a summary what `advise` needs.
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
  /// A key or a formula by which the groups are ordered, the largest value first. Not for summaries, nor are
  /// the next two.
  std::string sort{};
  /// Keeps only so many groups; 0 means all. Without `sort`, those that took the most time.
  std::size_t top = 0;
  /// Also gathers what `compare` needs to tell noise, and to explain each kernel's change in time.
  bool for_comparison = false;
  /// How many instructions and source lines of each kernel panel 21 lists; 0 means all.
  std::size_t sample_rows = 10;
  sample_sorting sample_order = sample_sorting::count;
};

}  // namespace wavemeter
