#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/read/csv/cell.hpp>
#include <wavemeter/read/csv/csv_row.hpp>
#include <wavemeter/read/io/input_text.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// A fault whose line is not yet counted. That reads the file, and a chunk that was parsed from a wrong
/// guess at its first row has faults that nobody will see.
class row_fault : public error {
 public:
  /// `column` counts fields from 1; 0 is the row as a whole.
  row_fault(std::uint64_t offset, std::size_t column, const std::string& cause)
      : error{cause}, offset_{offset}, column_{column} {}
  row_fault(const csv_row& row, std::size_t field, const std::string& cause)
      : row_fault{row.offset + row.starts[field], field + 1, cause} {}

  [[nodiscard]] error located_in(const input_text& text) const {
    return text.error_at(offset_, column_, cause());
  }

 private:
  std::uint64_t offset_;
  std::size_t column_;
};

/// A table in text, and how it is written.
struct csv_file {
  input_text text;
  char delimiter = ',';
  number_style style{};
  /// The header, without quotes and padding.
  std::vector<std::string> names{};
  /// The columns up to the last that has a name.
  std::size_t named_columns = 0;
  std::uint64_t first_row_offset = 0;

  /// A field as a number, or missing. Anything else is a `row_fault`.
  [[nodiscard]] double number(const csv_row& row, std::size_t field) const {
    const std::int64_t count = quick_count(row.field(field));
    return count != not_a_count ? static_cast<double>(count) : checked_cell(row, field).value;
  }
  [[nodiscard]] cell checked_cell(const csv_row& row, std::size_t field) const;
};

/// Finds the first line that `is_header` accepts, under any titles and with any usual delimiter.
std::optional<csv_file> open_csv(const input_text& text,
                                 const std::function<bool(std::span<const std::string>)>& is_header);

/// Walks through a text from an offset, holding a small window of it.
class text_cursor {
 public:
  text_cursor(const input_text& text, std::uint64_t offset, field_filter wanted = {});

  void move_to(std::uint64_t offset);
  /// Where the next line starts.
  [[nodiscard]] std::uint64_t offset() const { return offset_; }
  /// The next line, whatever its quotes; nothing at the end.
  std::optional<std::string_view> next_line();
  /// The next row that starts before `limit` and is not blank. It has a field for each named column.
  bool next_row(const csv_file& file, std::uint64_t limit, csv_row& row);

  /// What is at hand from `offset` on, in a `padded_buffer`; empty once the latest `next_row`'s limit is
  /// reached.
  [[nodiscard]] std::string_view ahead() const { return offset_ < limit_ ? window_ : std::string_view{}; }
  /// Steps over the first bytes of that.
  void skip(std::size_t bytes) {
    window_.remove_prefix(bytes);
    offset_ += bytes;
  }

 private:
  /// Reads more of the text into the window; false at its end.
  bool refill();
  void advance(std::size_t line_bytes);
  void split_next(char delimiter, csv_row& row);

  input_text::reader reader_;
  std::uint64_t size_;
  std::uint64_t offset_;
  /// No row that starts from here on is wanted.
  std::uint64_t limit_;
  field_filter wanted_;
  padded_buffer buffer_;
  std::string_view window_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/csv/csv_file.ipp>
#endif
