#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace wavemeter {

/// What counts are divided by: the meaning of `$denom`.
enum class normalization { per_kernel, per_wave, per_cycle, per_second };

/// The unit in which times are reported.
enum class time_unit { ns, us, ms, s };

/// How a per-dispatch quantity becomes one number.
enum class averaging {
  pooled,  ///< The formula of the counters' means: total bytes over total time.
  mean,    ///< The mean of the per-dispatch values.
};

/// How flags and reports spell the enumerators above, in their order.
inline constexpr std::array<std::string_view, 4> normalization_names{"per_kernel", "per_wave", "per_cycle",
                                                                     "per_second"};
inline constexpr std::array<std::string_view, 4> time_unit_names{"ns", "us", "ms", "s"};
inline constexpr std::array<std::string_view, 2> averaging_names{"pooled", "mean"};

/// An option's entry in those lists.
constexpr std::string_view name_of(normalization per) {
  return normalization_names.at(static_cast<std::size_t>(per));
}
constexpr std::string_view name_of(time_unit unit) {
  return time_unit_names.at(static_cast<std::size_t>(unit));
}
constexpr std::string_view name_of(averaging how) {
  return averaging_names.at(static_cast<std::size_t>(how));
}

namespace detail {

constexpr double nanoseconds_in(time_unit unit) {
  return std::array{1.0, 1e3, 1e6, 1e9}.at(static_cast<std::size_t>(unit));
}

}  // namespace detail
}  // namespace wavemeter
