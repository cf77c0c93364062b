#pragma once

#include <bit>
#include <cstdint>

namespace wavemeter::detail {

constexpr std::uint64_t differing_bits(double a, double b) {
  return std::bit_cast<std::uint64_t>(a) ^ std::bit_cast<std::uint64_t>(b);
}

/// Added to a count, it leaves that in the low bits.
inline constexpr double count_bias = 0x1p52;

/// How a packed row holds one column. A value is `base` plus a whole number times a power of two; a column of
/// no width is `base` throughout, and one of a whole word has its doubles as they are.
struct packed_field {
  static constexpr std::uint8_t whole_word = 64;
  static constexpr unsigned fraction_bits = 52;

  double base = 0;
  /// The number lies in the word at `byte`, from `bit` on.
  std::uint32_t byte = 0;
  std::uint8_t bit = 0;
  std::uint8_t width = 0;
  std::uint8_t power = 0;

  [[nodiscard]] std::uint64_t mask() const { return (std::uint64_t{1} << width) - 1; }
  /// Added to a value's distance from the base, it leaves the number in the low bits of the sum.
  [[nodiscard]] std::uint64_t bias_bits() const {
    return std::bit_cast<std::uint64_t>(count_bias) + (std::uint64_t{power} << fraction_bits);
  }
  [[nodiscard]] double bias() const { return std::bit_cast<double>(bias_bits()); }
};

}  // namespace wavemeter::detail
