#pragma once

#include <wavemeter/core/ids.hpp>
#include <wavemeter/core/result.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// A value over a kernel's dispatches that backs a finding.
struct evidence {
  std::string key{};
  std::string unit{};
  std::string description{};
  double value = 0;
  /// A caution about the value; usually empty.
  std::string note{};
};

/// What a rule is about. From `memory` on, they say what bounds a kernel.
enum class finding_kind {
  other,
  doubt,    ///< The data may mislead.
  memory,   ///< HBM or fabric bandwidth.
  cache,    ///< L1, L2 or address-unit throughput.
  lds,      ///< The LDS.
  compute,  ///< The vector, matrix or scalar units.
  latency,  ///< Occupancy, dependencies or atomics.
  launch,   ///< Too small or too short to fill the GPU.
  unknown,  ///< The data cannot tell.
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
  finding_kind kind = finding_kind::other;
  /// An upper bound on the percent of the kernel's time that the fix could save, if the rule estimates one.
  std::optional<double> gain{};
};

/// A row of an `advice_table`. Its keys and values are by column.
struct advice_row {
  std::string name{};
  /// That of its last cell.
  std::string unit{};
  std::vector<std::string> keys{};
  std::vector<result> values{};
};

/// Figures that describe a kernel whatever the findings, such as what limits its occupancy.
struct advice_table {
  std::string key{};
  std::string title{};
  std::vector<std::string> columns{};
  /// Those whose first cell has a value.
  std::vector<advice_row> rows{};
};

/// What the rules say about one kernel.
struct kernel_advice {
  kernel_id id{};
  std::string name{};
  std::size_t dispatches = 0;
  /// The percent of the whole profile's time that its selected dispatches take.
  result time_share{};
  /// The first rule of the group `bound` that holds.
  std::optional<finding> bound{};
  /// Doubts, then the findings with a gain of 5% or more, the largest first, then those without a gain.
  std::vector<finding> findings{};
  /// Without a bound: why, and what would tell.
  std::string why_unknown{};
  std::vector<advice_table> tables{};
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
  /// The command that shows how to collect what the rules lacked; empty if they lacked no counter.
  std::string plan_command{};
};

namespace detail {

/// As rules and outputs spell them, indexed by `finding_kind`.
inline constexpr std::array<std::string_view, 9> finding_kind_names{
    "other", "doubt", "memory", "cache", "lds", "compute", "latency", "launch", "unknown"};

constexpr std::string_view name_of_kind(finding_kind kind) {
  return finding_kind_names.at(static_cast<std::size_t>(kind));
}

/// A bound of one's own that states no kind goes by its key.
inline std::string_view bound_word(const kernel_advice& kernel) {
  if (!kernel.bound) return name_of_kind(finding_kind::unknown);
  if (kernel.bound->kind != finding_kind::other) return name_of_kind(kernel.bound->kind);
  return std::string_view{kernel.bound->rule}.substr(kernel.bound->rule.find('.') + 1);
}

}  // namespace detail
}  // namespace wavemeter
