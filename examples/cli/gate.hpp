#pragma once

// How the runs of a comparison are matched and judged.

#include "profile_flags.hpp"

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/compare.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cli {

/// A profile's selected dispatches, and the metrics for its arch.
struct subject {
  wavemeter::selection dispatches;
  wavemeter::catalog metrics;
};

struct gate_flags {
  std::optional<double> report_diff;
  std::optional<double> fail_if_worse;
  /// An old name, then a new one, and so on.
  std::vector<std::string> paired;

  flag_group flags();
  void settle(std::size_t paths) const;

  /// Those of `--pair`. Without it, runs that were each given their own one kernel have those paired.
  [[nodiscard]] std::vector<wavemeter::kernel_pair> pairs_in(std::span<const subject> runs,
                                                             const selection_flags& selection) const;

  /// A line for each reason why a gate fails. `options` are those that the runs were analyzed with.
  [[nodiscard]] std::vector<std::string> failures(const wavemeter::comparison& compared,
                                                  std::span<const subject> runs,
                                                  const wavemeter::analyze_options& options,
                                                  std::span<const wavemeter::kernel_pair> pairs) const;
};

}  // namespace cli
