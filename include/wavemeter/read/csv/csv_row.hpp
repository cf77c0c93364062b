#pragma once

// Splitting a row of CSV into fields: a vectorised path for ordinary rows, and a plain one for all.

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/instruction_sets.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// The fast paths load whole words, up to this many bytes before and after the text that they are given.
inline constexpr std::size_t text_padding = 128;

/// Room for text, with that padding.
class padded_buffer {
 public:
  /// Keeps the content, and never shrinks.
  void reserve(std::size_t size) {
    if (bytes_.size() < size + 2 * text_padding) bytes_.resize(size + 2 * text_padding);
  }
  [[nodiscard]] char* data() { return bytes_.data() + text_padding; }

 private:
  std::vector<char> bytes_ = std::vector<char>(2 * text_padding);
};

/// The fields that a caller will look at. The fast path only counts its way past the others.
class field_filter {
 public:
  /// Wants them all.
  field_filter() = default;
  /// Wants `fields`, and all from `rest` on.
  field_filter(std::span<const std::uint32_t> fields, std::size_t rest);

  /// What a loop keeps in its registers.
  struct view {
    const std::uint32_t* unneeded_from;
    std::size_t last;

    /// Whether a wanted field starts or ends at one of `count` starts, from that of field `first` on.
    [[nodiscard]] bool needs_any(std::size_t first, std::size_t count) const {
      return unneeded_from[std::min(first, last)] < count;
    }
  };

  [[nodiscard]] view as_view() const { return {unneeded_from_.data(), unneeded_from_.size() - 1}; }
  /// Whether most of a row is not wanted.
  [[nodiscard]] bool is_sparse() const { return is_sparse_; }

 private:
  bool is_sparse_ = false;
  /// How many starts in a row are not needed, from each on.
  std::vector<std::uint32_t> unneeded_from_{0};
};

/// A splitter writes up to this many starts past the last.
inline constexpr std::size_t spare_starts = 66;

/// A row, split where its delimiters lie outside quotes.
struct csv_row {
  /// Without the newline. It points into a `padded_buffer`.
  std::string_view text{};
  /// Of `text` in its file.
  std::uint64_t offset = 0;
  std::size_t fields = 0;
  /// Where each field starts, and where one more would. Kept longer, as room for the fast path.
  std::vector<std::uint32_t> starts{};
  bool spans_lines = false;

  /// So that the fast path takes even the first row of so many fields.
  void make_room(std::size_t expected_fields) {
    if (starts.empty()) starts.resize(2 * expected_fields + 2 * spare_starts);
  }

  /// As written, with any quotes and padding.
  [[nodiscard]] std::string_view field(std::size_t index) const {
    return {text.data() + starts[index], starts[index + 1] - starts[index] - 1};
  }
};

/// The last step of every splitter: the row has so many fields, and its newline is at `end`.
inline void close_row(std::string_view text, std::size_t end, std::size_t fields, csv_row& row) {
  const bool carriage_return = end > 0 && text[end - 1] == '\r';
  row.text = text.substr(0, end);
  row.fields = fields;
  row.starts[0] = 0;
  row.starts[fields] = static_cast<std::uint32_t>(carriage_return ? end : end + 1);
}

/// Sets the bits from each opening quote up to its closing one.
constexpr std::uint64_t between_quotes(std::uint64_t quotes) {
  for (unsigned shift = 1; shift < 64; shift *= 2) quotes ^= quotes << shift;
  return quotes;
}

/// How the text ended.
enum class split_end { at_newline, without_newline, in_quotes };

/// Splits the first row of `text`, a byte at a time.
split_end split_plainly(std::string_view text, char delimiter, csv_row& row);

/// `split_plainly` for the wanted fields, 64 bytes at a time. It declines a row that spans lines, has no
/// newline or outgrows `row.starts`, and without vector instructions every row.
bool split_quickly(std::string_view text, char delimiter, const field_filter& wanted, csv_row& row,
                   instruction_set with = best_instruction_set());

/// A field without its padding and its outer quotes. Quotes inside stay doubled.
std::string_view bare_field(std::string_view field);

/// What a field says.
std::string field_text(std::string_view field);

/// A field as a message shows it: in quotes, short, and without control characters.
std::string shown_field(std::string_view field);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/csv/csv_row.ipp>
#include <wavemeter/read/csv/quick_split.ipp>
#endif
