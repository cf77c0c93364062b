#pragma once

// What the two halves of the fake share.

#include "fake_sdk.hpp"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>
#include <vector>

namespace fake_sdk {

[[noreturn]] inline void die(const std::string& why) {
  std::fputs(("fake rocprofiler-sdk: " + why + "\n").c_str(), stderr);
  std::abort();
}

struct machine {
  std::recursive_mutex lock;
  std::vector<device> devices;
  /// A CPU, then the devices.
  std::vector<rocprofiler_agent_v0_t> agents;
  faults trouble;

  /// Never destroyed, like the real SDK's state while it finalises its tools.
  static machine& get() {
    static machine& only = *new machine;
    return only;
  }
};

inline constexpr std::uint64_t first_device_handle = 700;

}  // namespace fake_sdk
