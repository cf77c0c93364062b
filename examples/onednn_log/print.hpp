#pragma once

#include "../logs/output.hpp"
#include "timings.hpp"

#include <string>
#include <string_view>

namespace onednn {

/// How the executions of one component are listed.
struct listing {
  /// "Primitives" or "Graph partitions".
  std::string_view title{};
  grouping by = grouping::kind;
  logs::output_flags output{};
};

std::string summary_of(const component_timings& timings, const listing& how);
std::string comparison_of(const component_timings& before, const component_timings& after,
                          const listing& how);
/// A text table of the lines that are no executions.
std::string other_lines(const component_timings& others);

}  // namespace onednn
