#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/csv_row.hpp>

#include <algorithm>

namespace wavemeter::detail {

WAVEMETER_INLINE field_filter::field_filter(std::span<const std::uint32_t> fields, std::size_t rest)
    : is_sparse_{rest > 8 * fields.size()}, unneeded_from_(rest + 1, 1) {
  for (const std::uint32_t field : fields) unneeded_from_.at(field) = unneeded_from_.at(field + 1) = 0;
  unneeded_from_[rest] = 0;
  for (std::size_t i = rest; i-- > 0;) unneeded_from_[i] *= unneeded_from_[i + 1] + 1;
}

WAVEMETER_INLINE split_end split_plainly(std::string_view text, char delimiter, csv_row& row) {
  std::size_t fields = 0;
  const auto mark_start = [&](std::size_t at) {
    if (row.starts.size() <= fields + spare_starts) row.starts.resize(2 * fields + 2 * spare_starts);
    row.starts[fields++] = static_cast<std::uint32_t>(at);
  };
  mark_start(0);
  row.spans_lines = false;
  bool quoted = false;
  std::size_t at = 0;
  for (; at < text.size(); ++at) {
    const char next = text[at];
    if (next == delimiter && !quoted) mark_start(at + 1);
    if (next > '"') continue;
    if (next == '\n' && !quoted) break;
    if (next == '"') quoted = !quoted;
    if (next == '\n') row.spans_lines = true;
  }
  close_row(text, at, fields, row);
  if (at < text.size()) return split_end::at_newline;
  return quoted ? split_end::in_quotes : split_end::without_newline;
}

inline std::string_view without_padding(std::string_view text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  text = trim(text);
  while (text.starts_with(no_break_space)) text = trim(text.substr(no_break_space.size()));
  while (text.ends_with(no_break_space)) text = trim(text.substr(0, text.size() - no_break_space.size()));
  return text;
}

WAVEMETER_INLINE std::string_view bare_field(std::string_view field) {
  field = without_padding(field);
  const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return quoted ? without_padding(field.substr(1, field.size() - 2)) : field;
}

WAVEMETER_INLINE std::string field_text(std::string_view field) {
  if (!field.empty() && is_name_part(field.front()) && field.back() > '"' && field.back() <= '~')
    return std::string{field};
  const std::string_view bare = bare_field(field);
  return without_padding(field).starts_with('"') ? replace_all(bare, "\"\"", "\"") : std::string{bare};
}

WAVEMETER_INLINE std::string shown_field(std::string_view field) {
  constexpr std::size_t longest = 40;
  const std::string_view bare = bare_field(field);
  std::string shown{bare.substr(0, longest)};
  std::replace_if(shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("'{}{}'", shown, bare.size() > longest ? "..." : "");
}

}  // namespace wavemeter::detail
