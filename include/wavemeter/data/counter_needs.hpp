#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace wavemeter {

/// The counters that a job will read, for `load_options::needs`.
struct counter_needs {
  /// A name stands for the counter, its sum and all its instances.
  std::vector<std::string> names{};
  /// A file that has no more counters than this is needed whole.
  std::size_t all_up_to = 0;
};

}  // namespace wavemeter
