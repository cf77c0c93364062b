#pragma once

// Four counts at once, with AVX2.

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/read/csv/csv_row.hpp>

#include <array>
#include <cstdint>
#include <cstring>

#ifdef WAVEMETER_X86
#include <immintrin.h>

namespace wavemeter::detail {

/// A field's row, and its entry in that row's starts.
struct field_place {
  const char* text;
  const std::uint32_t* start;
};

/// A row's text and starts, which the compiler would otherwise load again after every store.
struct row_fields {
  const char* text;
  const std::uint32_t* starts;

  explicit row_fields(const csv_row& row) : text{row.text.data()}, starts{row.starts.data()} {}
  field_place operator[](column_id field) const { return {text, starts + field}; }
};

/// The digits of two fields as numbers, flush right in a half each. `unused` has, in each byte of a half, by
/// how many bytes its field falls short of 16. A field without digits gets a last one that is too large.
[[gnu::target("avx2")]] inline __m256i digits_of_two(field_place low, field_place high, __m256i unused) {
  const auto last_bytes = [](field_place field) {
    return reinterpret_cast<const __m128i*>(field.text + field.start[1] - 1) - 1;
  };
  const __m256i text =
      _mm256_xor_si256(_mm256_loadu2_m128i(last_bytes(high), last_bytes(low)), _mm256_set1_epi8('0'));
  const __m256i has_suffix =
      _mm256_shuffle_epi8(_mm256_cmpeq_epi16(text, _mm256_set1_epi16('.' ^ '0')), _mm256_set1_epi8(15));
  const __m256i counting =
      _mm256_setr_epi64x(0x0706050403020100, 0x0F0E0D0C0B0A0908, 0x0706050403020100, 0x0F0E0D0C0B0A0908);
  const __m256i places = _mm256_add_epi8(counting, _mm256_add_epi8(has_suffix, has_suffix));
  const __m256i is_before = _mm256_cmpgt_epi8(unused, places);
  return _mm256_blendv_epi8(_mm256_shuffle_epi8(text, places),
                            _mm256_setr_epi64x(0, -(1LL << 56), 0, -(1LL << 56)), is_before);
}

/// From digits to numbers of four digits.
[[gnu::target("avx2")]] inline __m256i in_fours(__m256i digits) {
  return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010A)),
                           _mm256_set1_epi32(0x00010064));
}

/// Writes the numbers of four fields, and tells whether all were counts of up to 16 bytes.
[[gnu::target("avx2")]] inline bool four_counts(field_place a, field_place b, field_place c, field_place d,
                                                double* out) {
  const auto bounds_of = [](field_place first, field_place second) {
    return _mm_unpacklo_epi64(_mm_loadu_si64(first.start), _mm_loadu_si64(second.start));
  };
  const __m256i bounds = _mm256_set_m128i(bounds_of(c, d), bounds_of(a, b));
  const __m256i unused =
      _mm256_sub_epi32(_mm256_add_epi32(bounds, _mm256_set1_epi32(17)), _mm256_srli_epi64(bounds, 32));
  const __m256i even = digits_of_two(a, c, _mm256_shuffle_epi8(unused, _mm256_setzero_si256()));
  const __m256i odd = digits_of_two(b, d, _mm256_shuffle_epi8(unused, _mm256_set1_epi8(8)));
  const __m256i eights =
      _mm256_madd_epi16(_mm256_packus_epi32(in_fours(even), in_fours(odd)), _mm256_set1_epi32(0x00012710));
  const __m256i numbers = _mm256_permutevar8x32_epi32(eights, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
  // The product is exact, so the sum is rounded once, as a conversion would be.
  const __m256d high =
      _mm256_mul_pd(_mm256_cvtepi32_pd(_mm256_castsi256_si128(numbers)), _mm256_set1_pd(1e8));
  _mm256_storeu_pd(out, _mm256_add_pd(high, _mm256_cvtepi32_pd(_mm256_extracti128_si256(numbers, 1))));
  const __m256i faults = _mm256_or_si256(_mm256_subs_epu8(_mm256_max_epu8(even, odd), _mm256_set1_epi8(9)),
                                         _mm256_and_si256(unused, _mm256_set1_epi64x(0xFFFFFFF0)));
  return _mm256_testz_si256(faults, faults) != 0;
}

[[gnu::target("avx2")]] inline bool four_counts(row_fields row, const column_id* four, double* out) {
  return four_counts(row[four[0]], row[four[1]], row[four[2]], row[four[3]], out);
}

/// The same in half the time for four fields side by side, of up to eight bytes each. False for any others.
[[gnu::target("avx2")]] inline bool four_short_counts(row_fields row, const column_id* four, double* out) {
  if (four[3] != four[0] + 3) return false;
  const std::uint32_t* const start = row.starts + four[0];
  const __m128i gaps =
      _mm_sub_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(four)),
                    _mm_add_epi32(_mm_set1_epi32(static_cast<int>(four[0])), _mm_setr_epi32(0, 1, 2, 3)));
  // A row's starts have room past its last field.
  const __m128i sizes_and_one = _mm_sub_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(start + 1)),
                                              _mm_loadu_si128(reinterpret_cast<const __m128i*>(start)));
  const __m128i unused_bytes = _mm_sub_epi32(_mm_set1_epi32(9), sizes_and_one);
  const __m128i unfit = _mm_or_si128(gaps, _mm_srli_epi32(unused_bytes, 3));
  if (_mm_testz_si128(unfit, unfit) == 0) return false;

  std::array<long long, 4> words{};
  for (std::size_t i = 0; i < words.size(); ++i)
    std::memcpy(&words[i], row.text + start[i + 1] - 9, sizeof words[i]);
  const __m256i text =
      _mm256_xor_si256(_mm256_setr_epi64x(words[0], words[1], words[2], words[3]), _mm256_set1_epi8('0'));
  const __m256i has_suffix = _mm256_cmpeq_epi64(_mm256_srli_epi64(text, 48), _mm256_set1_epi64x('.' ^ '0'));
  const __m256i suffix_bits = _mm256_and_si256(has_suffix, _mm256_set1_epi64x(16));
  const __m256i unused_bits =
      _mm256_add_epi64(_mm256_cvtepu32_epi64(_mm_slli_epi32(unused_bytes, 3)), suffix_bits);
  const __m256i digits = _mm256_and_si256(_mm256_sllv_epi64(text, suffix_bits),
                                          _mm256_sllv_epi64(_mm256_set1_epi8(-1), unused_bits));
  const __m256i fours = in_fours(digits);
  const __m256i numbers =
      _mm256_add_epi64(_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)), _mm256_srli_epi64(fours, 32));
  const __m256d bias = _mm256_set1_pd(0x1p52);
  _mm256_storeu_pd(out, _mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(numbers), bias), bias));
  const __m256i faults =
      _mm256_or_si256(_mm256_subs_epu8(digits, _mm256_set1_epi8(9)), _mm256_srli_epi64(unused_bits, 6));
  return _mm256_testz_si256(faults, faults) != 0;
}

}  // namespace wavemeter::detail

#endif
