#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/schema/pass_rules.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace wavemeter::detail {

/// A hardware counter as rocprofiler-sdk defines it.
struct sdk_event {
  /// As the SDK spells it.
  std::string name;
  std::string_view block;
  unsigned event;
  /// The first release whose own definitions have it; `no_release` if a tool must bring them.
  release_number since;
};

/// Nothing for an accumulator, and for a counter whose event is unknown on that arch.
std::optional<sdk_event> sdk_event_of(std::string_view arch, std::string_view our_counter);

unsigned channels_in_one_xcd(std::string_view arch);

/// Null for an arch that is not built in.
const arch_support* sdk_support_of(std::string_view arch);

/// The number of a version as users write it, or of the default if it is empty. Other text is a usage error.
release_number parse_release(std::string_view version);

/// The newest known release that is no newer than `number`. Having none is a usage error.
const release_facts& release_at(release_number number);

/// `X` for `X_ACCUM`; any other name as it is.
std::string_view level_counter_of(std::string_view counter);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/passes/sdk_facts.ipp>
#endif
