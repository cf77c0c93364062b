#pragma once

#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <algorithm>
#include <cstddef>

namespace wavemeter::detail {

/// How many instances make up a counter's sum.
struct channels_of_sum {
  std::size_t count;
  /// Otherwise it is the most that the arch has.
  bool is_certain;

  channels_of_sum(const counter_info& counter, const system_info& system)
      : count{counter.instances}, is_certain{!counter.name.starts_with(channel_counter_prefix)} {
    if (is_certain || !(system.total_l2_chan >= 1)) return;
    count = static_cast<std::size_t>(std::min<double>(*system.total_l2_chan, counter.instances));
    is_certain = true;
  }
};

}  // namespace wavemeter::detail
