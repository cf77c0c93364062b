#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace wavemeter {

/// The counters that a job will read, for `load_options::needs`.
struct counter_needs {
  /// `X` and `X_sum` stand for the counter's total, and `X[all]`, or `X` with any other subscript, for its
  /// instances too.
  std::vector<std::string> names{};
  /// A file that has no more counters than this is needed whole.
  std::size_t all_up_to = 0;
};

}  // namespace wavemeter
