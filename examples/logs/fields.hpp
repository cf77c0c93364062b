#pragma once

// Cuts a log's line into fields, without copying it.

#include <cctype>
#include <string_view>

namespace logs {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
inline bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
/// A letter or an underscore.
inline bool is_letter(char c) { return c == '_' || std::isalpha(static_cast<unsigned char>(c)) != 0; }
inline bool is_letter_or_digit(char c) { return is_digit(c) || is_letter(c); }

constexpr std::string_view without_blanks(std::string_view field) {
  while (!field.empty() && is_blank(field.front())) field.remove_prefix(1);
  while (!field.empty() && is_blank(field.back())) field.remove_suffix(1);
  return field;
}

/// Calls `visit` with each field, the empty ones too.
void for_each_field(std::string_view line, char separator, auto visit) {
  for (auto end = line.find(separator); end != std::string_view::npos; end = line.find(separator)) {
    visit(line.substr(0, end));
    line.remove_prefix(end + 1);
  }
  visit(line);
}

}  // namespace logs
