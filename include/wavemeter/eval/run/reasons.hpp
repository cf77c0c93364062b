#pragma once

// What the engine and the direct recorder both say of a value.

#include <wavemeter/core/text.hpp>

#include <string>
#include <string_view>

namespace wavemeter::detail::reasons {

inline constexpr const char* zero_divisor = "no dispatch had a non-zero divisor";
inline constexpr const char* no_dispatches = "there are no dispatches";
inline constexpr const char* no_values = "no dispatch has a value";
inline constexpr const char* one_value = "STD needs at least two values";
inline constexpr const char* not_finite = "the result is not a finite number";
inline constexpr const char* no_times = "no dispatch has usable timestamps";

inline std::string not_collected(std::string_view counter) {
  return concat("counter ", counter, " was not collected for these dispatches");
}

inline std::string unknown_figure(std::string_view field) {
  return concat("spec field ", field, " is unknown");
}

inline std::string partial_sum(std::string_view counter) {
  return concat(counter, " is the sum of only some of its channels");
}

/// The warning that goes with that note. Unless `is_certain`, the GPU may have fewer channels than its arch.
inline std::string partial_sum(std::string_view counter, std::size_t given, std::size_t wanted,
                               bool is_certain) {
  return concat(counter, " is the sum of only ", given, " of ", is_certain ? "its " : "up to ", wanted,
                " channels", is_certain ? "" : "; if the GPU has no more, give the system's total_l2_chan");
}

}  // namespace wavemeter::detail::reasons
