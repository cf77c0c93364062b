#pragma once

#include <wavemeter/core/numbers.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace wavemeter {
namespace detail {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return value;
}

}  // namespace detail

WAVEMETER_INLINE std::optional<double> parse_number(std::string_view text) {
  const auto value = detail::parse_whole_text<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

WAVEMETER_INLINE std::optional<unsigned long long> parse_count(std::string_view text) {
  return detail::parse_whole_text<unsigned long long>(text);
}

WAVEMETER_INLINE char* detail::write_exact_number(char* out, double value) {
  char* const last = out + longest_exact_number;
  const auto whole = static_cast<long long>(std::abs(value) < 1e18 ? value : 0);
  return static_cast<double>(whole) == value ? std::to_chars(out, last, whole).ptr
                                             : std::to_chars(out, last, value).ptr;
}

WAVEMETER_INLINE std::string exact_number(double value) {
  std::array<char, detail::longest_exact_number> text{};
  return {text.data(), detail::write_exact_number(text.data(), value)};
}

WAVEMETER_INLINE std::string grouped_number(double value, unsigned decimals) {
  std::array<char, 64> buffer{};
  const auto format = std::abs(value) < 1e18 ? std::chars_format::fixed : std::chars_format::scientific;
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), std::abs(value), format,
                                     static_cast<int>(std::min(decimals, 30U)));
  std::string out{buffer.data(), written.ptr};
  for (std::size_t at = std::min(out.find_first_of(".e"), out.size()); at > 3; at -= 3)
    out.insert(at - 3, 1, ',');
  return value < 0 ? '-' + out : out;
}

WAVEMETER_INLINE std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return std::to_string(count).append(1, ' ').append(count == 1 ? one : many);
}

}  // namespace wavemeter
