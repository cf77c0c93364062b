#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter {
namespace detail {

inline std::string position_prefix(const source_position& where) {
  if (where.file.empty()) {
    if (where.column == 0) return {};
    return concat(where.line > 1 ? concat("line ", where.line, ", ") : "", "column ", where.column, ": ");
  }
  std::string out = where.file;
  if (where.line != 0) out += concat(':', where.line);
  if (where.line != 0 && where.column != 0) out += concat(':', where.column);
  return out + ": ";
}

constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

inline std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

/// The part of `line` around byte `at`, and a caret under it.
inline std::string marked_excerpt(std::string_view line, std::size_t at) {
  constexpr std::size_t context = 48;
  std::size_t first = at > context ? at - context : 0;
  std::size_t last = std::min(line.size(), at + context);
  while (first < at && !starts_character(line[first])) ++first;
  while (last < line.size() && !starts_character(line[last])) ++last;
  const std::string lead = first > 0 ? "  ..." : "  ";
  std::string shown{line.substr(first, last - first)};
  std::replace_if(shown.begin(), shown.end(), [](char c) { return (c >= 0 && c < ' ') || c == '\x7f'; }, ' ');
  const std::string indent(lead.size() + character_count(line.substr(first, at - first)), ' ');
  return concat(lead, shown, last < line.size() ? "..." : "", '\n', indent, '^');
}

WAVEMETER_INLINE error source_text::error_at(std::size_t offset, const std::string& cause) const {
  const std::string_view all = text;
  const std::string_view before = all.substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::string_view line = all.substr(line_start, all.find('\n', line_start) - line_start);
  source_position where{.file = name,
                        .line = static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n')) + 1,
                        .column = character_count(before.substr(line_start)) + 1};
  return {std::move(where), cause, marked_excerpt(line, before.size() - line_start)};
}

}  // namespace detail

WAVEMETER_INLINE error::error(const std::string& cause, error_kind kind)
    : std::runtime_error{cause}, kind_{kind}, cause_{cause} {}

WAVEMETER_INLINE error::error(source_position where, const std::string& cause, std::string_view excerpt)
    : std::runtime_error{detail::concat(detail::position_prefix(where), cause, excerpt.empty() ? "" : "\n",
                                        excerpt)},
      where_{std::move(where)},
      cause_{cause} {}

WAVEMETER_INLINE std::string did_you_mean(std::string_view misspelt,
                                          std::span<const std::string> candidates) {
  detail::nearest_name nearest{misspelt};
  for (const std::string& candidate : candidates) nearest.consider(candidate);
  return nearest.suggestion();
}

}  // namespace wavemeter
