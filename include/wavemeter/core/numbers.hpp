#pragma once

// Numbers to text and back, as the library's own files and reports have them. None depends on the locale.

#include <wavemeter/core/config.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace wavemeter {

/// The whole of `text` as a finite number.
std::optional<double> parse_number(std::string_view text);

/// The whole of `text` as a count: decimal digits and nothing else.
std::optional<unsigned long long> parse_count(std::string_view text);

/// The shortest text that reads back as `value`. Whole numbers below 1e18 have no exponent.
std::string exact_number(double value);

/// "1,234.50", for a finite value. Whole numbers keep their decimals, so that a column's points align.
std::string grouped_number(double value, unsigned decimals);

/// "1 dispatch", "3 dispatches".
std::string counted(std::size_t count, std::string_view one, std::string_view many);

namespace detail {

inline constexpr std::size_t longest_exact_number = 32;

/// Writes what `exact_number` gives, and returns its end.
char* write_exact_number(char* out, double value);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/numbers.ipp>
#endif
