#pragma once

#include <fake_gpus.hpp>

namespace test {

inline constexpr std::size_t second_mi300x = 1;
inline constexpr std::size_t unknown_gfx90a = 2;
inline constexpr std::size_t radeon = 3;
inline constexpr std::size_t mi100 = 4;

/// A fixture. The runtime starts once per process, and each test begins without faults.
struct runtime {
  runtime() {
    static const bool is_started =
        (fake_sdk::start({fake_sdk::mi300x(), fake_sdk::mi300x(), fake_sdk::unknown_gfx90a(),
                          fake_sdk::integrated_radeon(), fake_sdk::mi100()}),
         true);
    static_cast<void>(is_started);
    fake_sdk::suffer({});
  }
};

}  // namespace test
