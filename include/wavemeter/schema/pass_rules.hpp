#pragma once

#include <string_view>

namespace wavemeter::detail {

/// How many counters of a hardware block one pass can hold.
struct block_slots {
  std::string_view block;
  unsigned slots;
};

/// How many L2 channels each XCD of an arch has.
struct xcd_channels {
  std::string_view arch;
  unsigned channels;
};

/// A release of ROCm as 100 * major + minor.
using release_number = unsigned;
inline constexpr release_number no_release = ~release_number{0};

/// What one release of ROCm can do.
struct release_facts {
  release_number number;
  std::string_view name;
  bool selects_channels;
  bool lists_definitions;
  bool rotates_groups;
};

/// The first releases that can count on an arch, and accumulate on it.
struct arch_support {
  std::string_view arch;
  release_number first;
  release_number accumulates;
};

/// A counter's event on one arch, negative if there is none, and the first release that defines it.
struct event_cell {
  int event = -1;
  release_number since = no_release;
};

}  // namespace wavemeter::detail
