#pragma once

#include <wavemeter/core/files.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace wavemeter::detail {

/// Fits a core's cache, so that the text is still there when it is split.
inline constexpr std::size_t window_bytes = mebibyte / 8;

WAVEMETER_INLINE cell csv_file::checked_cell(const csv_row& row, std::size_t field) const {
  const cell read = read_cell(row.field(field), style);
  if (read.kind == cell_kind::number || read.kind == cell_kind::blank) return read;
  throw row_fault{
      row, field,
      fmt::format("column {} holds {}, which {}", shown_field(names[field]), shown_field(row.field(field)),
                  read.kind == cell_kind::text
                      ? "is not a number"
                      : "may be a decimal or have a thousands separator; save the file "
                        "with commas between fields, decimal points and no separators")};
}

WAVEMETER_INLINE text_cursor::text_cursor(const input_text& text, std::uint64_t offset, field_filter wanted)
    : reader_{text}, size_{text.size()}, offset_{offset}, limit_{size_}, wanted_{std::move(wanted)} {
  move_to(offset);
}

WAVEMETER_INLINE void text_cursor::move_to(std::uint64_t offset) {
  offset_ = offset;
  limit_ = size_;
  window_ = {buffer_.data(), buffer_.data()};
}

[[gnu::noinline]] WAVEMETER_INLINE bool text_cursor::refill() {
  const std::size_t kept = window_.size();
  if (offset_ + kept == size_) return false;
  if (kept > max_line_bytes) {
    throw row_fault{offset_, 0,
                    fmt::format("{} the limit of {} MiB per line",
                                window_.find('\n') == std::string_view::npos ? "the line is longer than"
                                                                             : "a quote is still open after",
                                max_line_bytes / mebibyte)};
  }
  const std::size_t ahead = std::min<std::uint64_t>(window_bytes, limit_ - offset_ + window_bytes / 16);
  const std::size_t wanted = std::clamp(2 * kept, ahead, max_line_bytes + 1);
  const std::size_t size = std::min<std::uint64_t>(wanted, size_ - offset_);
  std::memmove(buffer_.data(), window_.data(), kept);
  buffer_.reserve(size);
  reader_.read(offset_ + kept, {buffer_.data() + kept, size - kept});
  window_ = {buffer_.data(), size};
  return true;
}

WAVEMETER_INLINE void text_cursor::advance(std::size_t line_bytes) {
  skip(std::min(line_bytes + 1, window_.size()));
}

WAVEMETER_INLINE std::optional<std::string_view> text_cursor::next_line() {
  if (offset_ == size_) return std::nullopt;
  while (window_.find('\n') == std::string_view::npos && refill()) {
  }
  const std::string_view line = window_.substr(0, window_.find('\n'));
  advance(line.size());
  return line;
}

/// Two stray quotes would otherwise make one row of all the lines between them.
inline void check_quotes_across_lines(const csv_row& row) {
  for (std::size_t i = 0; i < row.fields; ++i) {
    if (row.field(i).find('\n') == std::string_view::npos) continue;
    const std::string_view inside = bare_field(row.field(i));
    if (replace_all(inside, "\"\"", "").find('"') != std::string::npos || trim(row.field(i)) == inside)
      throw row_fault{row, i, "a quote is opened and not closed"};
  }
}

/// For a row that `split_quickly` has declined.
[[gnu::noinline]] WAVEMETER_INLINE void text_cursor::split_next(char delimiter, csv_row& row) {
  split_end end = split_end::at_newline;
  do {
    if (window_.find('\n') == std::string_view::npos && refill()) continue;
    end = split_plainly(window_, delimiter, row);
    if (end == split_end::at_newline || !refill()) break;
    end = split_end::at_newline;
  } while (!split_quickly(window_, delimiter, wanted_, row));
  row.offset = offset_;
  if (row.spans_lines) check_quotes_across_lines(row);
  if (end == split_end::in_quotes) throw row_fault{row, row.fields - 1, "a quote is opened and not closed"};
  advance(row.text.size());
}

/// DOS tools end a file with Ctrl-Z.
inline bool is_blank(std::string_view text, char delimiter) {
  return std::all_of(text.begin(), text.end(),
                     [&](char c) { return c == delimiter || c == '"' || is_space(c) || c == '\x1A'; });
}

/// Spreadsheets add and drop empty fields at the end of a row, past the named columns.
[[gnu::noinline]] inline void check_other_width(const csv_file& file, const csv_row& row) {
  const std::size_t named = file.named_columns;
  if (row.fields == named) return;
  if (row.fields > named && is_blank(row.text.substr(row.starts[named]), file.delimiter)) return;
  const std::string cause = fmt::format("the line has {} and the header {}",
                                        counted(row.fields, "field", "fields"), file.names.size());
  if (row.fields < named) throw row_fault{row.offset, row.fields, cause + "; is it cut short?"};
  throw row_fault{row, named, cause + "; does a value with a delimiter in it lack its quotes?"};
}

[[gnu::flatten]] WAVEMETER_INLINE bool text_cursor::next_row(const csv_file& file, std::uint64_t limit,
                                                             csv_row& row) {
  limit_ = std::min(limit, size_);
  row.make_room(file.names.size());
  while (offset_ < limit_) {
    if (split_quickly(window_, file.delimiter, wanted_, row)) {
      row.offset = offset_;
      advance(row.text.size());
    } else {
      split_next(file.delimiter, row);
    }
    if (is_blank(row.text, file.delimiter)) continue;
    if (row.fields != file.names.size()) check_other_width(file, row);
    return true;
  }
  return false;
}

/// The text as UTF-8 whose lines end in a newline.
inline input_text recoded(const input_text& text) {
  const auto lacks_newlines = [](std::string_view start) {
    return start.find('\n') == std::string_view::npos &&
           start.find_first_not_of('\r', start.find('\r')) != std::string_view::npos;
  };
  const std::string start = text.head(window_bytes);
  if (!is_utf16(start) && !lacks_newlines(start)) return text;
  if (text.size() > max_recoded_bytes) {
    throw error{
        {.file = text.name()},
        fmt::format(
            "UTF-16 text, and text without newlines, is limited to {} MiB; save it as UTF-8 with newlines",
            max_recoded_bytes / mebibyte)};
  }
  std::string bytes = decode_text(text.head(text.size()), text.name());
  if (lacks_newlines(bytes)) std::replace(bytes.begin(), bytes.end(), '\r', '\n');
  return {text.name(), std::move(bytes)};
}

inline std::vector<std::string> header_names(std::string_view line, char delimiter, std::uint64_t offset) {
  csv_row row;
  split_plainly(line, delimiter, row);
  if (row.fields > max_columns) {
    throw row_fault{offset, 0,
                    fmt::format("the line has {} columns; the limit is {}", row.fields, max_columns)};
  }
  std::vector<std::string> names(row.fields);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = field_text(row.field(i));
  return names;
}

/// Looks through the first rows for numbers that can be read in only one way.
inline number_style find_number_style(const csv_file& file) {
  bool point = false;
  bool comma = false;
  text_cursor cursor{file.text, file.first_row_offset};
  csv_row row;
  while (cursor.next_row(file, file.first_row_offset + window_bytes / 2, row)) {
    for (std::size_t i = 0; i < row.fields; ++i) {
      // Between commas, only a quoted number can be unusual.
      if (file.delimiter == ',' && !row.field(i).ends_with('"')) continue;
      const char mark = proven_decimal_mark(row.field(i));
      point = point || mark == '.';
      comma = comma || mark == ',';
    }
  }
  if (point != comma) return {.decimal_mark = point ? '.' : ',', .proven = true};
  return {.decimal_mark = file.delimiter == ';' ? ',' : '.',
          .is_open = file.delimiter == '\t' || file.delimiter == '|'};
}

inline bool find_header(csv_file& file, const std::function<bool(std::span<const std::string>)>& is_header) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  text_cursor cursor{file.text, 0};
  for (std::size_t lines = 0; lines <= max_title_lines; ++lines) {
    const std::uint64_t offset = cursor.offset();
    auto line = cursor.next_line();
    if (!line) break;
    while (line->starts_with(byte_order_mark)) line->remove_prefix(byte_order_mark.size());
    for (const char delimiter : {',', ';', '\t', '|'}) {
      file.names = header_names(*line, delimiter, offset);
      file.delimiter = delimiter;
      file.first_row_offset = cursor.offset();
      if (is_header(file.names)) return true;
    }
  }
  return false;
}

WAVEMETER_INLINE std::optional<csv_file> open_csv(
    const input_text& text, const std::function<bool(std::span<const std::string>)>& is_header) {
  csv_file file{.text = recoded(text)};
  try {
    if (!find_header(file, is_header)) return std::nullopt;
    file.named_columns = file.names.size();
    while (file.named_columns > 1 && file.names[file.named_columns - 1].empty()) --file.named_columns;
    file.style = find_number_style(file);
  } catch (const row_fault& fault) {
    throw fault.located_in(file.text);
  }
  return file;
}

}  // namespace wavemeter::detail
