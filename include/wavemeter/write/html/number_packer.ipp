#pragma once

#include <wavemeter/write/document/sheets.hpp>
#include <wavemeter/write/html/number_packer.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace wavemeter::detail {

inline constexpr unsigned packed_width_bits = 6;

inline double times_ten_to(double value, int power) {
  static constexpr std::array exact{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  const auto size = static_cast<std::size_t>(std::abs(power));
  const double scale = size < exact.size() ? exact.at(size) : std::pow(10.0, std::abs(power));
  // Only the positive powers are exact.
  return power >= 0 ? value * scale : value / scale;
}

/// The most places at which a number of this logarithm is an integer that JavaScript can still add to
/// exactly.
inline int most_places(double logarithm) {
  constexpr double exact_digits = 15.65;
  constexpr double finite_power = 300;
  return static_cast<int>(std::min(std::floor(exact_digits - logarithm), finite_power));
}

inline void write_remark(json_writer& json, const result& value) {
  json.key("text").value(value ? value.note() : value.why());
  if (const auto launches = value.launches()) json.key("launches").value(*launches);
  if (!value) json.key("missing").value(true);
  if (is_unavailable(value)) json.key("unavailable").value(true);
  if (!value && lack_of(value) == lack::counter) json.key("collectable").value(true);
}

WAVEMETER_INLINE number_packer::number_packer() {
  remarks_.object([](json_writer& json) { write_remark(json, result{0.0}); });
}

WAVEMETER_INLINE std::size_t number_packer::remark_index(const result& value) {
  if (value && value.note().empty() && !value.launches()) return 0;
  const auto share = [&] { return remarks_.object([&](json_writer& json) { write_remark(json, value); }); };
  // Notes are put together for each value.
  if (value) return share();
  const auto [entry, is_new] = known_.try_emplace(remark_of(value));
  if (is_new) entry->second = share();
  return entry->second;
}

WAVEMETER_INLINE void number_packer::add_remarks(std::span<const result> values) {
  for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
    const std::size_t index = remark_index(values[first]);
    for (end = first + 1; end < values.size() && remark_index(values[end]) == index;) ++end;
    put_small(index);
    if (first + 1 < values.size()) put(end == values.size() ? 1 : 0, 1);
    if (end < values.size()) put_small(end - first - 1);
  }
}

WAVEMETER_INLINE number_packer::decimal number_packer::rounded(double value, precision kept) {
  if (value == std::trunc(value)) return {value, 0};
  const double logarithm = std::log10(std::abs(value));
  const int for_digits = kept.digits == 0 ? 0 : kept.digits - 1 - static_cast<int>(std::floor(logarithm));
  int places = std::min(std::max(kept.places, for_digits), most_places(logarithm));
  const double exact = times_ten_to(value, places);
  double digits = std::nearbyint(exact);
  // The page rounds it again to be shown, which must not meet a tie that the value does not have.
  const double last_shown = times_ten_to(1, places - kept.places);
  const bool may_tie = places > kept.places && digits != exact && static_cast<std::int64_t>(digits) % 5 == 0;
  if (may_tie && 2 * std::fmod(std::abs(digits), last_shown) == last_shown) digits += exact > digits ? 1 : -1;
  for (; places > 0 && static_cast<std::int64_t>(digits) % 10 == 0; --places) digits /= 10;
  return {digits, places};
}

WAVEMETER_INLINE void number_packer::add_series(std::span<const result> values, precision kept) {
  add_remarks(values);
  numbers_.clear();
  double largest = 0;
  for (const result& value : values) {
    if (!value) continue;
    largest = std::max(largest, std::abs(*value));
    numbers_.push_back(rounded(*value, kept));
  }
  if (!numbers_.empty()) add_numbers(largest);
}

WAVEMETER_INLINE void number_packer::add_numbers(double largest) {
  int places = std::ranges::max(numbers_, {}, &decimal::places).places;
  constexpr double surely_fits = 1e15;
  if (times_ten_to(largest, places) > surely_fits)
    places = std::min(places, most_places(std::log10(largest)));
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (decimal& number : numbers_) {
    number.digits = std::nearbyint(times_ten_to(number.digits, places - number.places));
    least = std::min(least, number.digits);
    most = std::max(most, number.digits);
  }
  put_small(static_cast<std::uint64_t>(places >= 0 ? 2 * places : -2 * places - 1));
  put_large(static_cast<std::int64_t>(least));
  if (numbers_.size() == 1) return;
  const auto width = static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(most - least)));
  put(width, packed_width_bits);
  for (const decimal& number : numbers_) put(static_cast<std::uint64_t>(number.digits - least), width);
}

/// At most 58 bits at a time.
WAVEMETER_INLINE void number_packer::put(std::uint64_t bits, unsigned width) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr unsigned per_character = 6;
  pending_ = pending_ << width | (bits & ((std::uint64_t{1} << width) - 1));
  for (pending_width_ += width; pending_width_ >= per_character;) {
    pending_width_ -= per_character;
    text_ += alphabet[(pending_ >> pending_width_) % alphabet.size()];
  }
}

/// In exponential Golomb code.
WAVEMETER_INLINE void number_packer::put_small(std::uint64_t number) {
  const auto width = static_cast<unsigned>(std::bit_width(number + 1));
  put(0, width - 1);
  put(number + 1, width);
}

/// A bit for "not zero", then the sign, the width, and the bits below the highest.
WAVEMETER_INLINE void number_packer::put_large(std::int64_t number) {
  put(number != 0 ? 1 : 0, 1);
  if (number == 0) return;
  const auto magnitude = static_cast<std::uint64_t>(std::abs(number));
  const auto width = static_cast<unsigned>(std::bit_width(magnitude >> 1U));
  put(number < 0 ? 1 : 0, 1);
  put(width, packed_width_bits);
  put(magnitude, width);
}

WAVEMETER_INLINE std::string number_packer::take() {
  while (pending_width_ != 0) put(0, 1);
  return std::exchange(text_, {});
}

WAVEMETER_INLINE std::string number_packer::list(std::span<const result> values, precision kept) {
  put_small(values.size());
  for (const result& value : values) add(value, kept);
  return take();
}

WAVEMETER_INLINE std::string number_packer::series(std::span<const result> values, precision kept) {
  put_small(values.size());
  add_series(values, kept);
  return take();
}

}  // namespace wavemeter::detail
