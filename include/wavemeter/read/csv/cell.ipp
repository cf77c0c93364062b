#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/cell.hpp>
#include <wavemeter/read/csv/csv_row.hpp>

#include <algorithm>
#include <array>
#include <string>

namespace wavemeter::detail {

constexpr char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// Derived counters divide by zero, and scripts have their own words for a gap.
inline bool means_no_value(std::string_view text) {
  constexpr std::array<std::string_view, 9> words{"",   "nan", "-nan", "inf", "-inf",
                                                  "na", "n/a", "null", "none"};
  return std::any_of(words.begin(), words.end(), [&](auto word) { return equal_ignoring_case(text, word); });
}

/// Digits grouped in threes by `separator`, without it; nothing when they are grouped otherwise.
inline std::optional<std::string> ungrouped(std::string_view whole, std::string_view separator) {
  const std::size_t first = whole.find(separator);
  const std::size_t sign = whole.starts_with('-') ? 1 : 0;
  if (first == std::string_view::npos || first <= sign || first > sign + 3 || whole[sign] == '0')
    return std::nullopt;
  std::string digits{whole.substr(0, first)};
  for (whole.remove_prefix(first); !whole.empty(); whole.remove_prefix(separator.size() + 3)) {
    if (!whole.starts_with(separator) || whole.size() < separator.size() + 3) return std::nullopt;
    digits += whole.substr(separator.size(), 3);
  }
  if (!std::all_of(digits.begin() + static_cast<std::ptrdiff_t>(sign), digits.end(), is_digit))
    return std::nullopt;
  return digits;
}

inline std::optional<cell> plain_number(std::string_view text) {
  const auto value = parse_number(text);
  if (!value) return std::nullopt;
  return cell{.kind = cell_kind::number, .value = *value, .exact = parse_count(text)};
}

/// `text` as a number, if `mark` is the decimal mark.
inline std::optional<cell> number_with_mark(std::string_view text, char mark) {
  const std::size_t at = std::min(text.find(mark), text.size());
  const std::string_view whole = text.substr(0, at);
  const std::string fraction = at < text.size() ? concat('.', text.substr(at + 1)) : std::string{};
  const std::array<std::string_view, 6> separators{mark == '.' ? "," : ".", " ",           "'", "\xC2\xA0",
                                                   "\xE2\x80\xAF",          "\xE2\x80\x99"};
  for (const std::string_view separator : separators) {
    if (const auto digits = ungrouped(whole, separator)) return plain_number(*digits + fraction);
  }
  if (whole.find('.') != std::string_view::npos) return std::nullopt;
  return plain_number(concat(whole, fraction));
}

WAVEMETER_INLINE cell read_cell(std::string_view field, number_style style) {
  std::string_view text = bare_field(field);
  if (text.size() > 1 && text[0] == '+' && is_digit(text[1])) text.remove_prefix(1);
  if ((style.decimal_mark == '.' && !style.is_open) || text.find('.') == std::string_view::npos) {
    if (const auto number = plain_number(text)) return *number;
  }
  if (means_no_value(text)) return {.kind = cell_kind::blank};
  const auto is_in_no_number = [](char c) { return is_name_start(c) && to_upper(c) != 'E'; };
  if (std::ranges::any_of(text, is_in_no_number)) return {};

  const auto expected = number_with_mark(text, style.decimal_mark);
  const auto other = number_with_mark(text, other_mark(style.decimal_mark));
  if (!expected) return other.value_or(cell{});
  const bool guesses_grouping = !style.proven && text.find(style.decimal_mark) == std::string_view::npos;
  if (other && other->value != expected->value && (guesses_grouping || style.is_open))
    return {.kind = cell_kind::ambiguous};
  return *expected;
}

WAVEMETER_INLINE char proven_decimal_mark(std::string_view field) {
  const std::string_view text = bare_field(field);
  if (text.empty() || !is_digit(text.back()) || text.find_first_of(".,") == std::string_view::npos) return 0;
  const bool point = number_with_mark(text, '.').has_value();
  if (point == number_with_mark(text, ',').has_value()) return 0;
  return point ? '.' : ',';
}

}  // namespace wavemeter::detail
