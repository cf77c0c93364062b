#pragma once

#include <wavemeter/read/packed/row_layout.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace wavemeter::detail {

inline std::uint64_t word_at(const unsigned char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Some rows of numbers, each column in the bits in which its values differ. Every double comes back as it
/// was. A row's values lie together, because a report by kernel takes a few rows from each block.
class packed_block {
 public:
  /// `values` is one or more whole rows, which `layout` was made for.
  packed_block(std::span<const double> values, std::shared_ptr<const row_layout> layout)
      : layout_{std::move(layout)}, rows_{values.size() / layout_->fields.size()} {
    // The last field is read and written as a whole word.
    bytes_.resize(rows_ * layout_->row_bytes +
                  (layout_->in_bytes ? byte_packer::overrun : sizeof(std::uint64_t)));
    if (!layout_->in_bytes) {
      store_bits(values);
      return;
    }
    const instruction_set with = best_instruction_set();
    for (std::size_t row = 0; row < rows_; ++row)
      layout_->in_bytes->pack(&values[row * layout_->fields.size()], &bytes_[row * layout_->row_bytes], with);
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_.size(); }
  [[nodiscard]] const row_layout& layout() const { return *layout_; }
  [[nodiscard]] const unsigned char* row_at(std::size_t row) const {
    return &bytes_[row * layout_->row_bytes];
  }

  [[nodiscard, gnu::always_inline]] double at(std::size_t row, std::size_t column) const {
    return value_in(row_at(row), layout_->fields[column]);
  }

  /// Writes a column's `count` values from row `first` on to every `step`-th place of `out`.
  void read(std::size_t column, std::size_t first, std::size_t count, double* out,
            std::size_t step = 1) const {
    const packed_field field = layout_->fields[column];
    const unsigned char* const bytes = row_at(first);
    const std::size_t row_bytes = layout_->row_bytes;
    if (field.width == 0) {
      for (std::size_t i = 0; i < count; ++i) out[i * step] = field.base;
      return;
    }
    for (std::size_t i = 0; i < count; ++i) out[i * step] = value_in(bytes + i * row_bytes, field);
  }

 private:
  [[gnu::always_inline]] static double value_in(const unsigned char* row, const packed_field& field) {
    if (field.width == 0) return field.base;
    const std::uint64_t word = word_at(row + field.byte);
    if (field.width == packed_field::whole_word) return std::bit_cast<double>(word);
    return std::bit_cast<double>((word >> field.bit & field.mask()) | field.bias_bits()) - field.bias() +
           field.base;
  }

  /// A field at a time, so that its figures stay in registers. Each row's bits gather in whole words first,
  /// since the words of neighbouring fields overlap.
  void store_bits(std::span<const double> values) {
    const std::size_t columns = layout_->fields.size();
    const std::size_t row_bytes = layout_->row_bytes;
    const std::size_t rows = rows_;
    const std::size_t row_words = (row_bytes + 7) / 8;
    // By word, then by row.
    std::vector<std::uint64_t> words((row_words + 1) * rows);
    for (std::size_t column = 0; column < columns; ++column) {
      const packed_field field = layout_->fields[column];
      if (field.width == 0) continue;
      std::uint64_t* const first = &words[field.byte / 8 * rows];
      const unsigned shift = field.byte % 8 * 8 + field.bit;
      if (shift + field.width <= 64) {
        for (std::size_t row = 0; row < rows; ++row)
          first[row] |= bits_of(values[row * columns + column], field) << shift;
        continue;
      }
      for (std::size_t row = 0; row < rows; ++row) {
        const std::uint64_t bits = bits_of(values[row * columns + column], field);
        first[row] |= bits << shift;
        first[rows + row] = bits >> (64 - shift);
      }
    }
    unsigned char* const out = bytes_.data();
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t word = 0; word < row_words; ++word)
        std::memcpy(out + row * row_bytes + 8 * word, &words[word * rows + row], sizeof(std::uint64_t));
    }
  }

  [[gnu::always_inline]] static std::uint64_t bits_of(double value, const packed_field& field) {
    if (field.width == packed_field::whole_word) return std::bit_cast<std::uint64_t>(value);
    return std::bit_cast<std::uint64_t>(value - field.base + field.bias()) ^ field.bias_bits();
  }

  std::shared_ptr<const row_layout> layout_;
  std::size_t rows_;
  std::vector<unsigned char> bytes_;
};

}  // namespace wavemeter::detail
