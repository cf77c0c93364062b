#pragma once

// Eight counts of one row at once, with AVX-512: a permutation of the text gives each field a 64-bit lane.

#include <wavemeter/core/cpu.hpp>

#include <cstdint>

#ifdef WAVEMETER_X86
#include <immintrin.h>

namespace wavemeter::detail {

/// 128 bytes of text, and for each byte of a lane, where in them its field starts.
struct field_window {
  __m512i low;
  __m512i high;
  __m512i starts;
};

/// The digits at `places` as numbers, and 0 for places before the field.
[[WAVEMETER_AVX512]] inline __m512i digits_at(const field_window& text, __m512i places) {
  return _mm512_maskz_sub_epi8(_mm512_cmpge_epi8_mask(places, text.starts),
                               _mm512_permutex2var_epi8(text.low, places, text.high), _mm512_set1_epi8('0'));
}

// The forms with a mask of all lanes stand for the plain ones, of which g++ 12 warns falsely.
inline constexpr __mmask8 all_lanes = 0xFF;

[[WAVEMETER_AVX512]] inline __m512i number_of_digits(__m512i digits) {
  const __m512i fours =
      _mm512_madd_epi16(_mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x010A)), _mm512_set1_epi32(0x00010064));
  return _mm512_add_epi64(_mm512_maskz_mul_epu32(all_lanes, fours, _mm512_set1_epi64(10000)),
                          _mm512_maskz_srli_epi64(all_lanes, fours, 32));
}

/// Does what `quick_count` does to `eight` fields of a row, and sets a bit of `others` for each that is no
/// count. False if they do not all lie within 128 bytes and 31 fields from the first.
[[WAVEMETER_AVX512]] inline bool eight_counts(const char* row, const std::uint32_t* starts,
                                              const std::uint32_t* eight, double* out, unsigned& others) {
  const std::uint32_t* const near = starts + eight[0];
  const __m512i steps = _mm512_sub_epi64(
      _mm512_maskz_cvtepu32_epi64(all_lanes, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(eight))),
      _mm512_set1_epi64(eight[0]));
  // In each lane, the field's start and the next one's. A row's starts have room past its last field.
  const __m512i both = _mm512_add_epi64(_mm512_or_si512(steps, _mm512_maskz_slli_epi64(all_lanes, steps, 32)),
                                        _mm512_set1_epi64(std::int64_t{1} << 32));
  const __m512i bounds =
      _mm512_sub_epi32(_mm512_permutex2var_epi32(_mm512_loadu_si512(near), both, _mm512_loadu_si512(near + 16)),
                       _mm512_set1_epi32(static_cast<int>(near[0])));
  const __m512i too_far = _mm512_or_si512(_mm512_and_si512(both, _mm512_set1_epi32(~31)),
                                          _mm512_and_si512(bounds, _mm512_set1_epi32(~127)));
  if (_mm512_test_epi32_mask(too_far, too_far) != 0) return false;

  const __m512i first_bytes = _mm512_set4_epi64(0x0808080808080808, 0, 0x0808080808080808, 0);
  const field_window text{_mm512_loadu_si512(row + near[0]), _mm512_loadu_si512(row + near[0] + 64),
                          _mm512_shuffle_epi8(bounds, first_bytes)};
  const __m512i next_starts = _mm512_shuffle_epi8(bounds, _mm512_add_epi8(first_bytes, _mm512_set1_epi8(4)));
  const __m512i last_eight = _mm512_sub_epi8(next_starts, _mm512_set1_epi64(0x0203040506070809));
  const __mmask8 has_suffix = _mm512_cmpeq_epi64_mask(
      _mm512_maskz_srli_epi64(all_lanes, digits_at(text, last_eight), 48), _mm512_set1_epi64(('.' - '0') & 0xFF));
  const __m512i places =
      _mm512_mask_blend_epi64(has_suffix, last_eight, _mm512_sub_epi8(last_eight, _mm512_set1_epi8(2)));
  // A lane's top byte is its field's length less one.
  const __m512i lengths = _mm512_maskz_srli_epi64(all_lanes, _mm512_sub_epi8(places, text.starts), 56);

  __m512i digits = digits_at(text, places);
  __m512i numbers = number_of_digits(digits);
  if (_mm512_cmpgt_epu64_mask(lengths, _mm512_set1_epi64(7)) != 0) {
    const __m512i before = digits_at(text, _mm512_sub_epi8(places, _mm512_set1_epi8(8)));
    numbers = _mm512_add_epi64(
        numbers, _mm512_maskz_mul_epu32(all_lanes, number_of_digits(before), _mm512_set1_epi64(100'000'000)));
    digits = _mm512_max_epu8(digits, before);
  }
  _mm512_storeu_pd(out, _mm512_cvtepu64_pd(numbers));
  const __m512i faults = _mm512_or_si512(_mm512_subs_epu8(digits, _mm512_set1_epi8(9)),
                                         _mm512_and_si512(lengths, _mm512_set1_epi64(~15)));
  others = _mm512_test_epi64_mask(faults, faults);
  return true;
}

}  // namespace wavemeter::detail

#endif
