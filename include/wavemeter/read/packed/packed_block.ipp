#pragma once

#include <wavemeter/core/missing.hpp>
#include <wavemeter/read/packed/packed_block.hpp>

#include <algorithm>

namespace wavemeter::detail {

/// Added to a whole number below it, it leaves that number in the low bits of the sum.
inline constexpr double integer_bias = 0x1p52;

constexpr std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

/// What a block's values are, by column.
struct column_survey {
  std::vector<double> least;
  /// The bits that some value's distance from the least has.
  std::vector<std::uint64_t> used;
  /// Not 0 if some value is not the least plus that distance.
  std::vector<std::uint64_t> inexact;
};

[[gnu::always_inline]] inline void survey_rows(std::span<const double> values, column_survey& found) {
  const std::size_t columns = found.least.size();
  double* __restrict const least = found.least.data();
  std::uint64_t* __restrict const used = found.used.data();
  std::uint64_t* __restrict const inexact = found.inexact.data();
  const double* const end = values.data() + values.size();
  for (const double* row = values.data(); row != end; row += columns) {
    for (std::size_t i = 0; i < columns; ++i) least[i] = row[i] < least[i] ? row[i] : least[i];
  }
  for (const double* row = values.data(); row != end; row += columns) {
    for (std::size_t i = 0; i < columns; ++i) {
      const double biased = row[i] - least[i] + integer_bias;
      used[i] |= bits_of(biased) ^ bits_of(integer_bias);
      inexact[i] |= bits_of(least[i] + (biased - integer_bias)) ^ bits_of(row[i]);
    }
  }
}

#if defined(__x86_64__) && !defined(__HIP_DEVICE_COMPILE__)
[[gnu::target("avx2")]] inline void survey_with_avx2(std::span<const double> values, column_survey& found) {
  survey_rows(values, found);
}
#endif

inline column_survey survey_columns(std::span<const double> values, std::size_t columns) {
  column_survey found{{values.data(), values.data() + columns},
                      std::vector<std::uint64_t>(columns),
                      std::vector<std::uint64_t>(columns)};
#if defined(__x86_64__) && !defined(__HIP_DEVICE_COMPILE__)
  if (__builtin_cpu_supports("avx2")) {
    survey_with_avx2(values, found);
    return found;
  }
#endif
  survey_rows(values, found);
  return found;
}

WAVEMETER_INLINE packed_block::packed_block(std::span<const double> values, std::size_t columns)
    : fields_(columns), rows_{static_cast<std::uint32_t>(values.size() / columns)} {
  lay_out_fields(values);
  // The last field is read and written as a whole word.
  if (row_bytes_ != 0) bytes_.resize(std::size_t{rows_} * row_bytes_ + sizeof(std::uint64_t));
  for (std::size_t column = 0; column < columns; ++column) {
    if (!is_constant(column)) store(values, column);
  }
}

WAVEMETER_INLINE void packed_block::lay_out_fields(std::span<const double> values) {
  const column_survey found = survey_columns(values, columns());
  std::size_t bit = 0;
  for (std::size_t i = 0; i < columns(); ++i) {
    field& place = fields_[i];
    place.least = found.least[i];
    const std::uint64_t used = found.used[i];
    if (found.inexact[i] == 0 && (used == 0 || is_missing(place.least))) continue;
    const bool is_whole = found.inexact[i] == 0 && static_cast<double>(used) < integer_bias;
    if (is_whole && std::endian::native == std::endian::little) {
      place.lowest = static_cast<std::uint8_t>(std::countr_zero(used));
      place.width = static_cast<std::uint8_t>(std::bit_width(used >> place.lowest));
      place.rotation = static_cast<std::uint8_t>((bit % 8 - place.lowest) % whole_word);
    } else {
      place.width = whole_word;
      bit = (bit + 7) / 8 * 8;
    }
    place.byte = static_cast<std::uint32_t>(bit / 8);
    bit += place.width;
  }
  row_bytes_ = static_cast<std::uint32_t>((bit + 7) / 8);
}

WAVEMETER_INLINE void packed_block::store(std::span<const double> values, std::size_t column) {
  const field place = fields_[column];
  const std::size_t step = columns();
  const std::size_t row_bytes = row_bytes_;
  unsigned char* const bytes = bytes_.data();
  for (std::size_t at = column, to = place.byte; at < values.size(); at += step, to += row_bytes) {
    unsigned char* const out = bytes + to;
    const std::uint64_t distance = bits_of(values[at] - place.least + integer_bias) ^ bits_of(integer_bias);
    const std::uint64_t word =
        place.width == whole_word ? bits_of(values[at]) : word_at(out) | std::rotl(distance, place.rotation);
    std::memcpy(out, &word, sizeof word);
  }
}

WAVEMETER_INLINE void packed_block::read(std::size_t column, std::span<const row_index> rows, row_index first,
                                         double* out) const {
  const field place = fields_[column];
  if (place.width == 0) {
    std::fill_n(out, rows.size(), place.least);
    return;
  }
  const unsigned char* const bytes = &bytes_[place.byte];
  const auto word_of = [&, row_bytes = std::size_t{row_bytes_}](row_index row) {
    return word_at(bytes + (row - first) * row_bytes);
  };
  if (place.width == whole_word) {
    for (const row_index row : rows) *out++ = std::bit_cast<double>(word_of(row));
    return;
  }
  const std::uint64_t mask = place.mask();
  for (const row_index row : rows) *out++ = place.decode(word_of(row), mask);
}

}  // namespace wavemeter::detail
