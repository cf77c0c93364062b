#pragma once

#include <wavemeter/core/config.hpp>

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

namespace wavemeter::detail {

/// Counters, by their index in a `packing_problem`.
using counter_set = std::set<std::size_t>;

/// Counters to be spread over passes, apart from their names.
struct packing_problem {
  /// How much of each resource a pass has, 1 at least.
  std::vector<unsigned> capacity{};
  /// For each counter, the resources that it takes, once for each unit.
  std::vector<std::vector<std::size_t>> uses{};
  /// Sets that must each be in one pass, even if that repeats a counter. Each fits a pass.
  std::vector<counter_set> required{};
  /// Sets that should each be in one pass, the most important first.
  std::vector<counter_set> wished{};

  [[nodiscard]] bool fits(const counter_set& counters) const;
};

/// Every counter in a pass, with as few passes as the busiest resource and the required sets allow. No wish
/// adds a pass. A wish that cannot be granted outright may be by repeating counters, but only after the first
/// pass that has them.
std::vector<counter_set> pack(const packing_problem& problem);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/passes/packing.ipp>
#endif
