#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/row_set.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Some rows of numbers, each column in the bits in which its values differ. Every double comes back as it
/// was. A row's values lie together, because a report by kernel takes a few rows from each block.
class packed_block {
 public:
  /// `values` is one or more whole rows.
  packed_block(std::span<const double> values, std::size_t columns);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return fields_.size(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_.size() + fields_.size() * sizeof(field); }
  [[nodiscard]] bool is_constant(std::size_t column) const { return fields_[column].width == 0; }

  [[nodiscard, gnu::always_inline]] double at(std::size_t row, std::size_t column) const {
    const field& place = fields_[column];
    if (place.width == 0) return place.least;
    const std::uint64_t word = word_at(&bytes_[row * row_bytes_ + place.byte]);
    return place.width == whole_word ? std::bit_cast<double>(word) : place.decode(word, place.mask());
  }

  /// Writes a column's values in `rows`, of which `first` is the block's own first.
  void read(std::size_t column, std::span<const row_index> rows, row_index first, double* out) const;

 private:
  static constexpr unsigned whole_word = 64;

  /// A value is `least` plus a whole number, of which `width` bits are stored from bit `lowest` on.
  struct field {
    double least = 0;
    std::uint32_t byte = 0;
    std::uint8_t width = 0;
    std::uint8_t lowest = 0;
    /// Takes those bits to their place in the word at `byte`.
    std::uint8_t rotation = 0;

    [[nodiscard]] std::uint64_t mask() const { return ((std::uint64_t{1} << width) - 1) << lowest; }
    [[nodiscard]] double decode(std::uint64_t word, std::uint64_t bits) const {
      return least + static_cast<double>(static_cast<std::int64_t>(std::rotr(word, rotation) & bits));
    }
  };

  static std::uint64_t word_at(const unsigned char* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
  }

  void lay_out_fields(std::span<const double> values);
  void store(std::span<const double> values, std::size_t column);

  std::vector<field> fields_;
  std::vector<unsigned char> bytes_;
  std::uint32_t rows_;
  std::uint32_t row_bytes_ = 0;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/packed/packed_block.ipp>
#endif
