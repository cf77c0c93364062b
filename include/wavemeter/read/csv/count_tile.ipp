#pragma once

#include <wavemeter/read/csv/count_tile.hpp>
#include <wavemeter/read/csv/eight_counts.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <numeric>

#ifdef WAVEMETER_X86
#include <immintrin.h>
#endif

namespace wavemeter::detail {

#ifdef WAVEMETER_X86

inline constexpr std::uint32_t most_count_digits = 16;

/// The 16 bytes from offset n keep the last n of a vector.
inline constexpr auto digit_masks = [] {
  std::array<std::uint8_t, std::size_t{2} * most_count_digits> bytes{};
  for (std::size_t i = most_count_digits; i < bytes.size(); ++i) bytes.at(i) = 0xFF;
  return bytes;
}();

/// A row's text and starts, which the compiler would otherwise load again after every store.
struct row_fields {
  const char* text;
  const std::uint32_t* starts;

  explicit row_fields(const csv_row& row) : text{row.text.data()}, starts{row.starts.data()} {}
};

/// A field's digits as numbers, flush right. `lengths` gathers the bits of each length less one.
[[gnu::target("avx2")]] inline __m128i digits_of(row_fields row, column_id field, std::uint32_t& lengths) {
  const std::uint32_t* const start = row.starts + field;
  const char* const end = row.text + start[1] - 1;
  const std::uint32_t size = start[1] - start[0] - 1;
  const std::uint32_t suffix = std::memcmp(end - 2, ".0", 2) == 0 ? 2 : 0;
  const std::uint32_t last = size - suffix - 1;
  lengths |= last;
  const auto* const text = reinterpret_cast<const __m128i*>(end - suffix) - 1;
  const auto* const mask =
      reinterpret_cast<const __m128i*>(digit_masks.data() + 1 + last % most_count_digits);
  return _mm_and_si128(_mm_xor_si128(_mm_loadu_si128(text), _mm_set1_epi8('0')), _mm_loadu_si128(mask));
}

/// From digits to numbers of four digits.
[[gnu::target("avx2")]] inline __m256i in_fours(__m256i digits) {
  return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010A)),
                           _mm256_set1_epi32(0x00010064));
}

/// Writes the numbers of four fields, and tells whether all were counts.
[[gnu::target("avx2")]] inline bool four_counts(__m128i a, __m128i b, __m128i c, __m128i d,
                                                const std::uint32_t& lengths, double* out) {
  const __m256i even = _mm256_set_m128i(c, a);
  const __m256i odd = _mm256_set_m128i(d, b);
  const __m256i eights =
      _mm256_madd_epi16(_mm256_packus_epi32(in_fours(even), in_fours(odd)), _mm256_set1_epi32(0x00012710));
  const __m256i halves = _mm256_permutevar8x32_epi32(eights, _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
  // The product is exact, so the sum is rounded once, as a conversion would be.
  const __m256d high = _mm256_mul_pd(_mm256_cvtepi32_pd(_mm256_castsi256_si128(halves)), _mm256_set1_pd(1e8));
  _mm256_storeu_pd(out, _mm256_add_pd(high, _mm256_cvtepi32_pd(_mm256_extracti128_si256(halves, 1))));
  const __m256i excess = _mm256_subs_epu8(_mm256_max_epu8(even, odd), _mm256_set1_epi8(9));
  return lengths < most_count_digits && _mm256_testz_si256(excess, excess) != 0;
}

[[gnu::target("avx2")]] inline bool counts_of_four_rows(const csv_row* rows, column_id field, double* out) {
  std::uint32_t lengths = 0;
  return four_counts(digits_of(row_fields{rows[0]}, field, lengths),
                     digits_of(row_fields{rows[1]}, field, lengths),
                     digits_of(row_fields{rows[2]}, field, lengths),
                     digits_of(row_fields{rows[3]}, field, lengths), lengths, out);
}

/// The same in half the time for four fields side by side, of up to eight bytes each. False for any others.
[[gnu::target("avx2")]] inline bool four_short_counts(row_fields row, const column_id* four, double* out) {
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

/// Parses the four fields from place `at` on, and returns the end of the places that are declined.
[[gnu::target("avx2")]] inline column_id* counts_of_four_fields(row_fields row, const column_id* fields,
                                                                column_id at, double* out,
                                                                column_id* declined) {
  const column_id* const four = fields + at;
  std::uint32_t lengths = 0;
  if (four_short_counts(row, four, out + at) ||
      four_counts(digits_of(row, four[0], lengths), digits_of(row, four[1], lengths),
                  digits_of(row, four[2], lengths), digits_of(row, four[3], lengths), lengths, out + at))
    return declined;
  std::iota(declined, declined + 4, at);
  return declined + 4;
}

/// For a multiple of four fields.
[[gnu::target("avx2"), gnu::flatten]] inline column_id* counts_with_avx2(row_fields row,
                                                                         std::span<const column_id> fields,
                                                                         double* out, column_id* declined) {
  for (column_id at = 0; at < fields.size(); at += 4)
    declined = counts_of_four_fields(row, fields.data(), at, out, declined);
  return declined;
}

[[WAVEMETER_AVX512, gnu::flatten]] inline column_id* counts_with_avx512(row_fields row,
                                                                        std::span<const column_id> fields,
                                                                        double* out, column_id* declined) {
  column_id at = 0;
  while (at + 8 <= fields.size()) {
    const std::size_t count = std::min((fields.size() - at) / 8, count_groups::most);
    count_groups groups{row.text, row.starts, fields.subspan(at, 8 * count)};
    groups.parse(out + at);
    for (std::size_t group = 0; group < count; ++group, at += 8) {
      if (!groups.is_close(group)) {
        declined = counts_of_four_fields(row, fields.data(), at, out, declined);
        declined = counts_of_four_fields(row, fields.data(), at + 4, out, declined);
        continue;
      }
      for (unsigned others = groups.others(group); others != 0; others &= others - 1)
        *declined++ = at + static_cast<column_id>(std::countr_zero(others));
    }
  }
  return at < fields.size() ? counts_of_four_fields(row, fields.data(), at, out, declined) : declined;
}

/// Returns how many columns it declined.
[[gnu::target("avx2"), gnu::flatten]] inline std::size_t counts_with_avx2(const row_tile& rows,
                                                                          std::span<const column_id> fields,
                                                                          block_buffer& out,
                                                                          std::size_t first,
                                                                          column_id* declined) {
  std::size_t count = 0;
  for (column_id column = 0; column < fields.size(); ++column) {
    double* const values = out.column(column) + first;
    const bool upper = counts_of_four_rows(rows.data(), fields[column], values);
    if (!counts_of_four_rows(rows.data() + 4, fields[column], values + 4) || !upper)
      declined[count++] = column;
  }
  return count;
}

#endif

WAVEMETER_INLINE void quick_counts([[maybe_unused]] const row_tile& rows, std::span<const column_id> fields,
                                   [[maybe_unused]] block_buffer& out, [[maybe_unused]] std::size_t first,
                                   std::vector<column_id>& declined) {
  declined.resize(fields.size());
#ifdef WAVEMETER_X86
  if (best_instruction_set() >= instruction_set::avx2)
    return declined.resize(counts_with_avx2(rows, fields, out, first, declined.data()));
#endif
  std::iota(declined.begin(), declined.end(), column_id{0});
}

WAVEMETER_INLINE std::size_t quick_counts([[maybe_unused]] const csv_row& row,
                                          std::span<const column_id> fields, [[maybe_unused]] double* out,
                                          column_id* declined, [[maybe_unused]] instruction_set with) {
  column_id* end = declined;
  std::size_t done = 0;
#ifdef WAVEMETER_X86
  if (with != instruction_set::portable) done = fields.size() - fields.size() % 4;
  if (done != 0) {
    const bool are_close = fields[done - 1] - fields.front() < 4 * done;
    end = with == instruction_set::avx512 && are_close
              ? counts_with_avx512(row_fields{row}, fields.first(done), out, end)
              : counts_with_avx2(row_fields{row}, fields.first(done), out, end);
  }
#endif
  for (; done < fields.size(); ++done) *end++ = static_cast<column_id>(done);
  return static_cast<std::size_t>(end - declined);
}

}  // namespace wavemeter::detail
