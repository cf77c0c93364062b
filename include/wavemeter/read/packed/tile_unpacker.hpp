#pragma once

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/data/instruction_sets.hpp>
#include <wavemeter/read/packed/row_layout.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#ifdef WAVEMETER_X86
#include <immintrin.h>
#endif

namespace wavemeter::detail {

/// A field of packed rows, and where a block of its values goes.
struct unpacked_column {
  column_id field;
  double* values;

  bool operator==(const unpacked_column&) const = default;
};

#ifdef WAVEMETER_X86

/// Unpacks rows of whole bytes with AVX-512, eight fields of eight rows at a time.
class tile_unpacker {
 public:
  static constexpr std::size_t tile_rows = 8;

  tile_unpacker(const row_layout& layout, std::span<const unpacked_column> columns)
      : layout_{&layout}, columns_(columns.begin(), columns.end()) {
    std::vector<unpacked_column> in_order = columns_;
    std::ranges::sort(in_order, {}, &unpacked_column::field);
    for (const unpacked_column& column : in_order) {
      const packed_field& field = layout.fields[column.field];
      if (field.width == 0) {
        constants_.push_back(column);
        continue;
      }
      const unsigned bytes = field.width / 8U;
      if (groups_.empty() || groups_.back().count == 8 || field.byte + bytes - groups_.back().byte > 64)
        groups_.push_back({.byte = field.byte});
      field_group& group = groups_.back();
      for (unsigned i = 0; i < bytes; ++i) {
        group.places.at(8 * group.count + i) = static_cast<std::uint8_t>(field.byte - group.byte + i);
        group.used_bytes |= std::uint64_t{1} << (8 * group.count + i);
      }
      if (field.width != packed_field::whole_word)
        group.counts |= static_cast<std::uint8_t>(1U << group.count);
      group.values.at(group.count++) = column.values;
    }
  }

  [[nodiscard]] bool is_for(const row_layout& layout, std::span<const unpacked_column> columns) const {
    return &layout == layout_ && std::ranges::equal(columns, columns_);
  }

  /// Writes the values of whole tiles of `rows` from place `first` on. It reads up to `byte_packer::overrun`
  /// past a row.
  [[WAVEMETER_AVX512, gnu::flatten]] void unpack(std::span<const unsigned char* const> rows,
                                                 std::size_t first) const {
    for (const unpacked_column& column : constants_)
      std::fill_n(column.values + first, rows.size(), layout_->fields[column.field].base);
    for (std::size_t done = 0; done < rows.size(); done += tile_rows) {
      const std::size_t later = std::min(done + 2 * tile_rows, rows.size() - tile_rows);
      for (const field_group& group : groups_) unpack_tile(group, &rows[done], &rows[later], first + done);
    }
  }

 private:
  /// Up to eight fields within 64 bytes from `byte` on, each of which gets a lane.
  struct field_group {
    std::array<std::uint8_t, 64> places{};
    std::array<double*, 8> values{};
    std::uint64_t used_bytes = 0;
    std::uint32_t byte = 0;
    unsigned count = 0;
    /// The lanes that hold a count, and not a double's own bits.
    std::uint8_t counts = 0;
  };

  [[WAVEMETER_AVX512]] static void unpack_tile(const field_group& group, const unsigned char* const* rows,
                                               const unsigned char* const* later_rows, std::size_t place) {
    constexpr __mmask8 all = 0xFF;
    const __m512i places = _mm512_loadu_si512(group.places.data());
    __m512d lanes[tile_rows];
#pragma GCC unroll 8
    for (std::size_t row = 0; row < tile_rows; ++row) {
      __builtin_prefetch(later_rows[row] + group.byte);
      const __m512i words =
          _mm512_maskz_permutexvar_epi8(group.used_bytes, places, _mm512_loadu_si512(rows[row] + group.byte));
      lanes[row] = _mm512_mask_cvtepu64_pd(_mm512_castsi512_pd(words), group.counts, words);
    }
    // Rows become columns in three rounds.
    __m512d pairs[tile_rows];
#pragma GCC unroll 4
    for (std::size_t i = 0; i < tile_rows; i += 2) {
      pairs[i] = _mm512_maskz_unpacklo_pd(all, lanes[i], lanes[i + 1]);
      pairs[i + 1] = _mm512_maskz_unpackhi_pd(all, lanes[i], lanes[i + 1]);
    }
#pragma GCC unroll 4
    for (std::size_t pair = 0; pair < 4; ++pair) {
      const std::size_t i = pair + (pair & 2U);
      lanes[i] = _mm512_maskz_shuffle_f64x2(all, pairs[i], pairs[i + 2], 0x88);
      lanes[i + 2] = _mm512_maskz_shuffle_f64x2(all, pairs[i], pairs[i + 2], 0xDD);
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      if (i < group.count)
        _mm512_storeu_pd(group.values[i] + place,
                         _mm512_maskz_shuffle_f64x2(all, lanes[i], lanes[i + 4], 0x88));
      if (i + 4 < group.count)
        _mm512_storeu_pd(group.values[i + 4] + place,
                         _mm512_maskz_shuffle_f64x2(all, lanes[i], lanes[i + 4], 0xDD));
    }
  }

  const row_layout* layout_;
  std::vector<unpacked_column> columns_;
  std::vector<unpacked_column> constants_;
  std::vector<field_group> groups_;
};

#endif

}  // namespace wavemeter::detail
