#pragma once

// `from_chars` for constant expressions, which C++20 lacks. It rounds alike, so a literal's numbers are the
// parser's.

#include <wavemeter/core/result.hpp>
#include <wavemeter/schema/schema.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

namespace wavemeter::detail {

/// A number of any length, held exactly while it is scaled by powers of two.
class long_decimal {
 public:
  /// `digits` may hold a point, which is passed over.
  constexpr long_decimal(std::string_view digits, long exponent) : exponent_{exponent} {
    std::size_t left = digits.size();
    bool has_dropped = false;
    for (; left > most_read; --left) {
      has_dropped = has_dropped || digits[left - 1] > '0';
      exponent_ += digits[left - 1] != '.' ? 1 : 0;
    }
    // What is dropped can only break a tie.
    if (has_dropped) digits_[size_++] = 1;
    exponent_ -= size_;
    for (; left > 0; --left) {
      if (digits[left - 1] != '.') digits_[size_++] = static_cast<std::uint8_t>(digits[left - 1] - '0');
    }
  }

  /// The nearest double; missing if it is too large or too small for one.
  constexpr double rounded() {
    constexpr long least_power = -1074;
    constexpr int precision = 53;
    if (size_ + exponent_ > 310 || size_ + exponent_ < -330) return missing_value;
    long power = 0;
    for (; size_ + exponent_ > 19; power += 13) halve(13);
    for (; (whole() >> precision) != 0; ++power) halve(1);
    while ((whole() >> (precision - 1)) == 0 && power > least_power) {
      long shift = precision - static_cast<long>(std::bit_width(whole()));
      shift = shift > 28 ? 28 : shift;
      shift = power - shift < least_power ? power - least_power : shift;
      multiply(std::uint64_t{1} << shift);
      power -= shift;
    }
    // The leading bit, and a carry out of it, land in the exponent.
    const std::uint64_t bits = (static_cast<std::uint64_t>(power - least_power) << (precision - 1)) +
                               whole() + (rounds_up() ? 1 : 0);
    return bits == 0 || (bits >> (precision - 1)) >= 0x7FF ? missing_value : std::bit_cast<double>(bits);
  }

 private:
  /// No tie between doubles has more digits.
  static constexpr std::size_t most_read = 780;

  [[nodiscard]] constexpr unsigned digit_of(long power_of_ten) const {
    const long at = power_of_ten - exponent_;
    return at >= 0 && at < size_ ? digits_[at] : 0;
  }

  [[nodiscard]] constexpr std::uint64_t whole() const {
    std::uint64_t value = 0;
    for (long power = size_ + exponent_ - 1; power >= 0; --power) value = value * 10 + digit_of(power);
    return value;
  }

  [[nodiscard]] constexpr bool rounds_up() const {
    bool breaks_tie = whole() % 2 != 0;
    for (long power = exponent_; power < -1; ++power) breaks_tie = breaks_tie || digit_of(power) != 0;
    return digit_of(-1) > 5 || (digit_of(-1) == 5 && breaks_tie);
  }

  constexpr void multiply(std::uint64_t factor) {
    std::uint64_t carry = 0;
    for (long at = 0; at < size_ || carry != 0; ++at, carry /= 10) {
      if (at == size_) ++size_;
      carry += digits_[at] * factor;
      digits_[at] = static_cast<std::uint8_t>(carry % 10);
    }
  }

  constexpr void halve(int times) {
    std::uint64_t fives = 1;
    for (int i = 0; i < times; ++i) fives *= 5;
    multiply(fives);
    exponent_ -= times;
  }

  /// The last first. Scaling adds fewer than there are to read.
  std::uint8_t digits_[2 * most_read]{};
  long size_ = 0;
  long exponent_;
};

/// Of a number's ending such as "e-3", or of none. Empty if `text` is anything else.
constexpr std::optional<long> stated_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (to_upper(text.front()) != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string_view power = take_while(text, is_digit);
  if (power.empty() || !text.empty()) return std::nullopt;
  long exponent = 0;
  for (const char digit : power) exponent = exponent < 1'000'000 ? exponent * 10 + (digit - '0') : exponent;
  return is_negative ? -exponent : exponent;
}

/// The whole of `text`, which starts with a digit or a point, as a finite number; missing if it is none.
constexpr double decimal_value(std::string_view text) {
  std::string_view digits = take_while(text, [](char c) { return is_digit(c) || c == '.'; });
  const std::optional<long> stated = stated_exponent(text);
  if (!stated) return missing_value;
  long exponent = *stated;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    if (digits[at] == '.') exponent -= static_cast<long>(digits.size() - at - 1);
  }
  take_while(digits, [](char c) { return c == '0' || c == '.'; });
  if (digits.empty()) return 0;
  if (digits.size() > 15 || exponent > 22 || exponent < -22) return long_decimal{digits, exponent}.rounded();

  // Both are exact, so there is one rounding.
  double whole = 0;
  double scale = 1;
  for (const char digit : digits) whole = digit == '.' ? whole : whole * 10 + (digit - '0');
  for (long i = 0; i < (exponent < 0 ? -exponent : exponent); ++i) scale *= 10;
  return exponent < 0 ? whole / scale : whole * scale;
}

}  // namespace wavemeter::detail
