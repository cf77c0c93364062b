#pragma once

#include <wavemeter/read/packed/byte_packer.hpp>

#include <bit>
#include <cstring>

#ifdef WAVEMETER_X86
#include <immintrin.h>
#endif

namespace wavemeter::detail {

WAVEMETER_INLINE byte_packer::byte_packer(std::span<const packed_field> fields) {
  for (std::uint32_t column = 0; column < fields.size(); ++column) {
    const packed_field& field = fields[column];
    const bool is_word = field.width == packed_field::whole_word;
    masks_.push_back(is_word ? 0 : field.mask());
    bases_.push_back(field.base);
    checked_.push_back(is_word ? 0 : ~std::uint64_t{0});
    if (field.width == 0) continue;
    // Adding -0 changes no double.
    singles_.push_back({is_word ? -0.0 : count_bias, column, field.byte});
    if (eights_.empty() || column - eights_.back().column >= 8)
      eights_.push_back({0, column, field.byte, 0, 0});
    eight& group = eights_.back();
    const unsigned lane = column - group.column;
    group.kept_bytes |= ((std::uint64_t{1} << field.width / 8U) - 1) << 8 * lane;
    group.kept_columns |= static_cast<std::uint8_t>(1U << lane);
    if (!is_word) group.biased_columns |= static_cast<std::uint8_t>(1U << lane);
  }
}

struct byte_packer::round_trip {
  const byte_packer* packer;
  std::span<const double> values;

  /// The bits that change in so many rows.
  template <std::size_t Rows>
  [[gnu::always_inline]] std::uint64_t changes_in(const double* rows) const {
    const std::size_t columns = packer->masks_.size();
    std::uint64_t changed = 0;
    for (std::size_t i = 0; i < columns; ++i) {
      std::uint64_t in_column = 0;
#pragma GCC unroll 4
      for (std::size_t row = 0; row < Rows; ++row) {
        const double value = rows[row * columns + i];
        const std::uint64_t number = std::bit_cast<std::uint64_t>(value + count_bias) & packer->masks_[i];
        const double whole =
            std::bit_cast<double>(number | std::bit_cast<std::uint64_t>(count_bias)) - count_bias;
        in_column |= differing_bits(whole + packer->bases_[i], value);
      }
      changed |= in_column & packer->checked_[i];
    }
    return changed;
  }

  template <class Lanes = void>
  [[nodiscard, gnu::always_inline]] bool run() const {
    const std::size_t columns = packer->masks_.size();
    std::uint64_t changed = 0;
    std::size_t done = 0;
    for (; done + 4 * columns <= values.size(); done += 4 * columns) changed |= changes_in<4>(&values[done]);
    for (; done < values.size(); done += columns) changed |= changes_in<1>(&values[done]);
    return changed == 0;
  }
};

#ifdef WAVEMETER_X86
struct byte_packer::with_avx512 {
  [[WAVEMETER_AVX512]] static bool takes(const round_trip& trip) { return trip.run(); }

  [[WAVEMETER_AVX512]] static void pack(std::span<const eight> groups, const double* row,
                                        unsigned char* out) {
    for (const eight& group : groups) {
      const __m512d values = _mm512_maskz_loadu_pd(group.kept_columns, row + group.column);
      const __m512i words = _mm512_castpd_si512(
          _mm512_mask_add_pd(values, group.biased_columns, values, _mm512_set1_pd(count_bias)));
      // Merging into its own input spares Zen 4 and 5 a false dependency.
      _mm512_storeu_si512(out + group.byte, _mm512_mask_compress_epi8(words, group.kept_bytes, words));
    }
  }
};
#endif

WAVEMETER_INLINE bool byte_packer::takes(std::span<const double> values, instruction_set with) const {
#ifdef WAVEMETER_X86
  if (with == instruction_set::avx512) return with_avx512::takes({this, values});
#endif
  return with_lanes(round_trip{this, values}, with);
}

WAVEMETER_INLINE void byte_packer::pack(const double* row, unsigned char* out,
                                        [[maybe_unused]] instruction_set with) const {
#ifdef WAVEMETER_X86
  if (with == instruction_set::avx512) return with_avx512::pack(eights_, row, out);
#endif
  for (const single& field : std::span{singles_}) {
    const double biased = row[field.column] + field.bias;
    std::memcpy(out + field.byte, &biased, sizeof biased);
  }
}

}  // namespace wavemeter::detail
