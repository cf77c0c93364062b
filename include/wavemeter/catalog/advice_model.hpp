#pragma once

#include <wavemeter/core/ids.hpp>
#include <wavemeter/core/result.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace wavemeter {

/// A metric's average that backs a finding.
struct evidence {
  std::string key{};
  std::string unit{};
  std::string description{};
  double value = 0;
  /// A caution about the value; usually empty.
  std::string note{};
};

/// A rule that holds for a kernel.
struct finding {
  /// The rule's key, such as "advice.bank_conflicts".
  std::string rule{};
  std::string title{};
  /// What to try.
  std::string remedy{};
  /// Those of the rule's metrics that have a value.
  std::vector<evidence> metrics{};
};

/// What the rules say about one kernel.
struct kernel_advice {
  kernel_id id{};
  std::string name{};
  std::size_t dispatches = 0;
  /// Percent of the selection's time.
  result time_share{};
  /// The first rule of the group `bound` that holds.
  std::optional<finding> bound{};
  /// Every other rule that holds, in the catalogue's order.
  std::vector<finding> findings{};
};

/// What `advise` found.
struct advice {
  /// The profile's name.
  std::string run{};
  /// How many kernels the selection has.
  std::size_t selected_kernels = 0;
  /// By their time in the selection, the longest first.
  std::vector<kernel_advice> kernels{};
  /// The keys of the rules that stayed silent for want of counters or system information.
  std::vector<std::string> unchecked_rules{};
  /// As in a report.
  std::vector<std::string> warnings{};
};

}  // namespace wavemeter
