#pragma once

// Eight counts of one row at once, with AVX-512: a permutation of the text gives each field a 64-bit lane.

#include <wavemeter/data/instruction_sets.hpp>

#include <array>
#include <cstdint>
#include <span>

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
  const __m512i fours = _mm512_madd_epi16(_mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x010A)),
                                          _mm512_set1_epi32(0x00010064));
  return _mm512_add_epi64(_mm512_maskz_mul_epu32(all_lanes, fours, _mm512_set1_epi64(10000)),
                          _mm512_maskz_srli_epi64(all_lanes, fours, 32));
}

/// Does what `quick_count` does to groups of eight fields of a row. Each step waits long for the one before,
/// so the steps are loops of their own, in which the CPU overlaps the groups.
class count_groups {
 public:
  static constexpr std::size_t most = 16;

  /// `fields` has a multiple of eight, up to `most` times.
  count_groups(const char* row, const std::uint32_t* starts, std::span<const std::uint32_t> fields)
      : row_{row}, starts_{starts}, fields_{fields} {}

  [[WAVEMETER_AVX512]] void parse(double* out) {
    const std::size_t groups = fields_.size() / 8;
    for (std::size_t group = 0; group < groups; ++group) find_bounds(group);
    for (std::size_t group = 0; group < groups; ++group) find_digits(group);
    for (std::size_t group = 0; group < groups; ++group) fetch_digits(group);
    for (std::size_t group = 0; group < groups; ++group) convert(group, out + 8 * group);
  }

  /// Whether its fields all lie within 127 bytes and 31 fields from the first. If not, it has no values.
  [[nodiscard]] bool is_close(std::size_t group) const { return too_far_[group] == 0; }
  /// A bit for each field that is no count.
  [[nodiscard]] unsigned others(std::size_t group) const { return others_[group]; }

 private:
  [[nodiscard, WAVEMETER_AVX512]] field_window window(std::size_t group) const {
    return {_mm512_loadu_si512(texts_[group]), _mm512_loadu_si512(texts_[group] + 64), firsts_[group]};
  }

  [[WAVEMETER_AVX512]] void find_bounds(std::size_t group) {
    const std::uint32_t* const eight = &fields_[8 * group];
    const std::uint32_t* const near = starts_ + eight[0];
    const __m512i steps = _mm512_maskz_cvtepu32_epi64(
        all_lanes, _mm256_sub_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(eight)),
                                    _mm256_set1_epi32(static_cast<int>(eight[0]))));
    // In each lane, the field's start and the next one's. A row's starts have room past its last field.
    const __m512i both = _mm512_add_epi64(_mm512_maskz_shuffle_epi32(0xFFFF, steps, _MM_PERM_CCAA),
                                          _mm512_set1_epi64(std::int64_t{1} << 32));
    const __m512i bounds = _mm512_sub_epi32(
        _mm512_permutex2var_epi32(_mm512_loadu_si512(near), both, _mm512_loadu_si512(near + 16)),
        _mm512_set1_epi32(static_cast<int>(near[0])));
    too_far_[group] = _mm512_test_epi32_mask(
        _mm512_or_si512(bounds, _mm512_maskz_slli_epi32(0xFFFF, both, 2)), _mm512_set1_epi32(~127));
    const __m512i first_bytes = _mm512_set4_epi64(0x0808080808080808, 0, 0x0808080808080808, 0);
    const __m512i next_starts =
        _mm512_shuffle_epi8(bounds, _mm512_add_epi8(first_bytes, _mm512_set1_epi8(4)));
    texts_[group] = row_ + near[0];
    firsts_[group] = _mm512_shuffle_epi8(bounds, first_bytes);
    places_[group] = _mm512_sub_epi8(next_starts, _mm512_set1_epi64(0x0203040506070809));
  }

  /// Moves the places of a field's last eight bytes to before any ".0".
  [[WAVEMETER_AVX512]] void find_digits(std::size_t group) {
    const __m512i places = places_[group];
    const __m512i last_two = _mm512_maskz_srli_epi64(all_lanes, digits_at(window(group), places), 48);
    const __mmask8 has_suffix = _mm512_cmpeq_epi64_mask(last_two, _mm512_set1_epi64(('.' - '0') & 0xFF));
    places_[group] =
        _mm512_mask_blend_epi64(has_suffix, places, _mm512_sub_epi8(places, _mm512_set1_epi8(2)));
  }

  [[WAVEMETER_AVX512]] void fetch_digits(std::size_t group) {
    const __m512i digits = digits_at(window(group), places_[group]);
    // A lane's top byte is its field's length less one.
    const __m512i lengths = _mm512_sub_epi8(places_[group], firsts_[group]);
    const __m512i faults =
        _mm512_or_si512(_mm512_subs_epu8(digits, _mm512_set1_epi8(9)),
                        _mm512_and_si512(lengths, _mm512_set1_epi64(-(std::int64_t{16} << 56))));
    others_[group] = _mm512_test_epi64_mask(faults, faults);
    is_long_[group] = _mm512_test_epi64_mask(lengths, _mm512_set1_epi64(std::int64_t{8} << 56));
    digits_[group] = digits;
  }

  [[WAVEMETER_AVX512]] void convert(std::size_t group, double* out) {
    __m512i numbers = number_of_digits(digits_[group]);
    if (is_long_[group] != 0) {
      const __m512i before = digits_at(window(group), _mm512_sub_epi8(places_[group], _mm512_set1_epi8(8)));
      numbers = _mm512_add_epi64(numbers, _mm512_maskz_mul_epu32(all_lanes, number_of_digits(before),
                                                                 _mm512_set1_epi64(100'000'000)));
      const __m512i faults = _mm512_subs_epu8(before, _mm512_set1_epi8(9));
      others_[group] |= _mm512_test_epi64_mask(faults, faults);
    }
    _mm512_storeu_pd(out, _mm512_cvtepu64_pd(numbers));
  }

  __m512i firsts_[most];
  __m512i places_[most];
  __m512i digits_[most];
  const char* row_;
  const std::uint32_t* starts_;
  std::span<const std::uint32_t> fields_;
  std::array<const char*, most> texts_;
  std::array<std::uint16_t, most> too_far_;
  std::array<std::uint16_t, most> others_;
  std::array<std::uint16_t, most> is_long_;
};

}  // namespace wavemeter::detail

#endif
