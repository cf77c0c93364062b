#pragma once

#include <wavemeter/core/missing.hpp>
#include <wavemeter/eval/run/quantiles.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#ifdef WAVEMETER_X86
#include <immintrin.h>
#endif

namespace wavemeter::detail {

/// Moves the values below `limit` to the front, without the mispredicted branch that dominates
/// `std::partition`.
inline double* move_to_front(double* next, const double* last, double limit) {
  double* boundary = next;
  for (; next != last; ++next) {
    const double value = *next;
    *next = *boundary;
    *boundary = value;
    boundary += value < limit ? 1 : 0;
  }
  return boundary;
}

#ifdef WAVEMETER_X86
/// For each set of eight lanes: those lanes and then the others, a byte each.
inline constexpr auto chosen_lanes_first = [] {
  std::array<std::uint64_t, 256> orders{};
  for (unsigned chosen = 0; chosen < orders.size(); ++chosen) {
    for (unsigned turn = 16; turn-- > 0;) {
      if ((chosen >> turn % 8 & 1U) != turn / 8) orders.at(chosen) = orders.at(chosen) << 8U | turn % 8;
    }
  }
  return orders;
}();

/// Writes the values below `limit` from `front` on, and the others up to `back`. Both have room for eight.
[[WAVEMETER_AVX512]] inline void deal_to_ends(const __m512d& values, double limit, double*& front,
                                              double*& back) {
  const unsigned below = _mm512_cmp_pd_mask(values, _mm512_set1_pd(limit), _CMP_LT_OQ);
  const __m128i order = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(&chosen_lanes_first[below]));
  const __m512d dealt = _mm512_maskz_permutexvar_pd(0xFF, _mm512_maskz_cvtepu8_epi64(0xFF, order), values);
  _mm512_storeu_pd(front, dealt);
  _mm512_storeu_pd(back - 8, dealt);
  front += std::popcount(below);
  back -= 8 - std::popcount(below);
}

inline constexpr std::ptrdiff_t split_stride = 32;

/// The same for at least two strides. The first and the last are set aside, which leaves room to write to
/// both ends.
[[WAVEMETER_AVX512]] inline double* move_to_front_with_avx512(double* first, double* last, double limit) {
  std::array<double, 3 * split_stride> aside;
  const double* unread = first + split_stride;
  const double* unread_end = last - split_stride;
  std::copy_n(first, split_stride, aside.data());
  std::copy_n(unread_end, split_stride, aside.data() + split_stride);
  while (unread_end - unread >= split_stride) {
    const bool from_front = unread - first <= last - unread_end;
    const double* const next = from_front ? unread : unread_end - split_stride;
    unread += from_front ? split_stride : 0;
    unread_end -= from_front ? 0 : split_stride;
    const __m512d values[] = {_mm512_loadu_pd(next), _mm512_loadu_pd(next + 8), _mm512_loadu_pd(next + 16),
                              _mm512_loadu_pd(next + 24)};
    for (const __m512d& eight : values) deal_to_ends(eight, limit, first, last);
  }
  const double* const aside_end = std::copy(unread, unread_end, aside.data() + 2 * split_stride);
  // The room that is left is a multiple of eight once the odd ones are dealt, so the last two writes
  // coincide.
  const double* next = aside.data();
  for (; (aside_end - next) % 8 != 0; ++next) {
    *first = last[-1] = *next;
    first += *next < limit ? 1 : 0;
    last -= *next < limit ? 0 : 1;
  }
  for (; next != aside_end; next += 8) deal_to_ends(_mm512_loadu_pd(next), limit, first, last);
  return first;
}
#endif

inline double* split_at(double* first, double* last, double limit, [[maybe_unused]] instruction_set with) {
#ifdef WAVEMETER_X86
  if (with == instruction_set::avx512 && last - first >= 2 * split_stride)
    return move_to_front_with_avx512(first, last, limit);
#endif
  return move_to_front(first, last, limit);
}

/// Quickselect for several `ranks` at once, which ascend and count from `values`. `attempts` bounds the
/// splits before it gives up on the pivots and sorts.
inline void select_ranks(const double* values, double* first, double* last,
                         std::span<const std::size_t> ranks, unsigned attempts, instruction_set with) {
  constexpr std::ptrdiff_t few = 12;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  while (!ranks.empty()) {
    const std::ptrdiff_t size = last - first;
    if (size <= few || attempts-- == 0) return std::sort(first, last);

    const double a = first[size / 4];
    const double b = first[size / 2];
    const double pivot = std::max(std::min(a, b), std::min(std::max(a, b), last[-size / 4]));
    double* middle = split_at(first, last, pivot, with);
    // Counters repeat a lot. If the pivot is the smallest value, all its copies are in place at once.
    const bool all_equal = middle == first;
    if (all_equal)
      middle = pivot == infinity ? last : split_at(first, last, std::nextafter(pivot, infinity), with);

    const auto before = static_cast<std::size_t>(
        std::ranges::lower_bound(ranks, static_cast<std::size_t>(middle - values)) - ranks.begin());
    if (!all_equal) select_ranks(values, first, middle, ranks.first(before), attempts, with);
    first = middle;
    ranks = ranks.subspan(before);
  }
}

WAVEMETER_INLINE void place_ranks(std::span<double> values, std::span<std::size_t> ranks,
                                  instruction_set with) {
  std::sort(ranks.begin(), ranks.end());
  const auto attempts = 3 * static_cast<unsigned>(std::bit_width(values.size()));
  select_ranks(values.data(), values.data(), values.data() + values.size(), ranks, attempts, with);
}

WAVEMETER_INLINE void place_quantiles(std::span<double> values, std::span<const double> fractions,
                                      instruction_set with) {
  if (std::is_sorted(values.begin(), values.end())) return;
  std::vector<std::size_t> ranks;
  ranks.reserve(2 * fractions.size());
  for (const double fraction : fractions) {
    const quantile_place place{fraction, values.size()};
    ranks.insert(ranks.end(), {place.rank, place.last_rank()});
  }
  place_ranks(values, ranks, with);
}

WAVEMETER_INLINE double placed_quantile(std::span<const double> values, double fraction) {
  if (values.empty()) return missing_value;
  const quantile_place place{fraction, values.size()};
  return place.between(values[place.rank], values[place.last_rank()]);
}

}  // namespace wavemeter::detail
