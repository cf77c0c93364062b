#pragma once

// Devices for the fake, with the events of configs/events.txt. tests/parity checks those against AMD's.

#include "fake_sdk.hpp"

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/passes/sdk_facts.hpp>

namespace fake_sdk {

inline device with_events(device gpu) {
  const unsigned release = ROCPROFILER_VERSION_MAJOR >= 1 ? 700 : 604;
  for (const wavemeter::counter_info& counter : wavemeter::find_schema(gpu.arch)->counters) {
    if (const auto known = wavemeter::detail::sdk_event_of(gpu.arch, counter.name)) {
      gpu.events.push_back({std::string{counter.name}, std::string{known->block}, known->event,
                            known->since <= release ? known->name : ""});
    }
  }
  return gpu;
}

inline device mi300x() { return with_events({"gfx942", 29857, 304, 32, 8, 2100, 128}); }
inline device mi100() { return with_events({"gfx908", 29580, 120, 8, 1, 1502, 32}); }
/// No table has its chip.
inline device unknown_gfx90a() { return with_events({"gfx90a", 1, 104, 8, 1, 1700, 32}); }
inline device integrated_radeon() { return {"gfx1036", 2, 2, 1, 1, 2200, 2}; }

}  // namespace fake_sdk
