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

/// Counters that rocprofv3 spells with another prefix on one arch.
struct counter_prefix {
  std::string_view arch;
  std::string_view ours;
  std::string_view theirs;
};

}  // namespace wavemeter::detail
