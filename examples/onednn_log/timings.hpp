#pragma once

// The times in a log, summed. Memory depends on the number of groups, not on the length of the log.

#include <array>
#include <compare>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace onednn {

enum class grouping { kind, implementation, problem };
inline constexpr std::array<std::string_view, 3> grouping_names{"kind", "implementation", "problem"};

/// What a group's executions have in common. The fields that the grouping ignores are empty.
struct group_key {
  std::string kind{};
  std::string implementation{};
  std::string propagation{};
  std::string problem{};

  friend auto operator<=>(const group_key&, const group_key&) = default;
};

inline constexpr double no_time = std::numeric_limits<double>::quiet_NaN();

/// Of some executions together; by default, of none.
struct timing {
  double count = 0;
  double ms = 0;
  double mean_ms = no_time;
  double min_ms = no_time;
  double max_ms = no_time;
};

struct group {
  group_key key{};
  /// Sorted.
  std::vector<std::string> implementations{};
  timing time{};
};

struct component_timings {
  /// Longest first.
  std::vector<group> groups{};
  timing total{};
};

struct log_timings {
  component_timings primitives{};
  /// Always by kind. A partition's time includes that of its primitives, so the two are never added.
  component_timings graphs{};
  /// The lines that are no executions, as groups whose kind is the operation. Most have no time.
  component_timings others{};
  std::vector<std::string> warnings{};
};

log_timings read_timings(const std::string& path, grouping by);

/// A group in two runs. It may be absent from one.
struct change {
  group_key key{};
  group before{};
  group after{};

  [[nodiscard]] double ms() const;
  /// Of the mean time, which a different number of iterations does not move. NaN unless both runs have it.
  [[nodiscard]] double percent_per_call() const;
  [[nodiscard]] bool has_new_implementation() const;
};

/// The most time lost comes first.
std::vector<change> compare(const component_timings& before, const component_timings& after);

}  // namespace onednn
