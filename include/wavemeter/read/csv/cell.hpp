#pragma once

// Numbers in cells: a fast path for the counts that profilers write, and a plain one for any spelling.

#include <wavemeter/core/result.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace wavemeter::detail {

/// How a file writes numbers. It matters only for those like 1,234 and 1.234.
struct number_style {
  char decimal_mark = '.';
  /// Whether other cells prove it, so that the other mark can only group thousands.
  bool proven = false;
  /// Nothing even suggests the mark, as between tabs, which every country writes.
  bool is_open = false;
};

enum class cell_kind { number, blank, ambiguous, text };

struct cell {
  cell_kind kind = cell_kind::text;
  double value = missing_value;
  /// Set when it is written as digits alone. Timestamps do not fit a double.
  std::optional<std::uint64_t> exact{};
};

/// Reads a field, with any quotes, padding and grouped thousands.
cell read_cell(std::string_view field, number_style style);

/// The decimal mark that a field proves its file to use, or 0.
char proven_decimal_mark(std::string_view field);

inline constexpr std::int64_t not_a_count = -1;

/// The 1 to 8 digits that end at `end`, all at once.
inline std::int64_t last_digits(const char* end, std::size_t count) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  std::uint64_t word = 0;
  std::memcpy(&word, end - sizeof word, sizeof word);
  word = (word ^ (each_byte * '0')) & (~std::uint64_t{0} << (64 - 8 * count));
  if ((((word + each_byte * (127 - 9)) | word) & (each_byte * 128)) != 0) return not_a_count;
  word = ((word * (1 + (10U << 8U))) >> 8U) & 0x00FF00FF00FF00FF;
  word = ((word * (1 + (100U << 16U))) >> 16U) & 0x0000FFFF0000FFFF;
  return static_cast<std::int64_t>((word * (1 + (std::uint64_t{10000} << 32U))) >> 32U);
}

/// A field of 1 to 16 digits in a `padded_buffer`; anything else is `not_a_count`.
inline std::int64_t quick_digits(std::string_view field) {
  if (std::endian::native != std::endian::little || field.empty()) return not_a_count;
  const char* const end = field.data() + field.size();
  if (field.size() <= 8) return last_digits(end, field.size());
  if (field.size() > 16) return not_a_count;
  const std::int64_t high = last_digits(end - 8, field.size() - 8);
  const std::int64_t low = last_digits(end, 8);
  return high == not_a_count || low == not_a_count ? not_a_count : high * 100'000'000 + low;
}

/// The same, with or without the ".0" that pandas adds.
inline std::int64_t quick_count(std::string_view field) {
  if (field.size() > 2 && std::memcmp(field.data() + field.size() - 2, ".0", 2) == 0) field.remove_suffix(2);
  return quick_digits(field);
}

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/csv/cell.ipp>
#endif
