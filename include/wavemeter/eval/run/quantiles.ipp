#pragma once

#include <wavemeter/core/missing.hpp>
#include <wavemeter/eval/run/quantiles.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

namespace wavemeter::detail {

/// Moves the values below `limit` to the front, without the mispredicted branch that dominates `std::partition`.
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
/// The same, eight at a time. The first and the last eight are set aside, which leaves room to write to both ends.
/// It uses built-in functions, since the header of the intrinsics takes a second to compile.
[[WAVEMETER_AVX512]] inline double* move_to_front_with_avx512(double* first, double* last, double limit) {
  using eight [[gnu::vector_size(64)]] = double;
  constexpr int less = 0x11;
  constexpr int usual_rounding = 4;
  std::array<double, 24> aside{};
  std::copy_n(first, 8, aside.begin());
  std::copy_n(last - 8, 8, aside.begin() + 8);
  const eight limits = eight{} + limit;
  const double* unread = first + 8;
  const double* unread_end = last - 8;
  while (unread_end - unread >= 8) {
    const bool from_front = unread - first <= last - unread_end;
    eight values;
    std::memcpy(&values, from_front ? unread : unread_end - 8, sizeof values);
    unread += from_front ? 8 : 0;
    unread_end -= from_front ? 0 : 8;
    const auto below = static_cast<unsigned char>(__builtin_ia32_cmppd512_mask(values, limits, less, 0xFF, usual_rounding));
    const int count = std::popcount(below);
    const eight low = __builtin_ia32_compressdf512_mask(values, eight{}, below);
    const eight high = __builtin_ia32_compressdf512_mask(values, eight{}, static_cast<unsigned char>(~below));
    std::memcpy(first, &low, sizeof low);
    first += count;
    last -= 8 - count;
    __builtin_ia32_storeupd512_mask(last, high, static_cast<unsigned char>(0xFFU >> count));
  }
  double* const aside_end = std::copy(unread, unread_end, aside.data() + 16);
  std::copy(aside.data(), aside_end, first);
  return move_to_front(first, last, limit);
}
#endif

inline double* split_at(double* first, double* last, double limit, [[maybe_unused]] instruction_set with) {
#ifdef WAVEMETER_X86
  constexpr std::ptrdiff_t worth_vectors = 48;
  if (with == instruction_set::avx512 && last - first >= worth_vectors)
    return move_to_front_with_avx512(first, last, limit);
#endif
  return move_to_front(first, last, limit);
}

/// Quickselect for several `ranks` at once, which ascend and count from `values`. `attempts` bounds the splits
/// before it gives up on the pivots and sorts.
inline void select_ranks(const double* values, double* first, double* last, std::span<const std::size_t> ranks,
                         unsigned attempts, instruction_set with) {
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
    if (all_equal) middle = pivot == infinity ? last : split_at(first, last, std::nextafter(pivot, infinity), with);

    const auto before = static_cast<std::size_t>(
        std::ranges::lower_bound(ranks, static_cast<std::size_t>(middle - values)) - ranks.begin());
    if (!all_equal) select_ranks(values, first, middle, ranks.first(before), attempts, with);
    first = middle;
    ranks = ranks.subspan(before);
  }
}

WAVEMETER_INLINE void place_ranks(std::span<double> values, std::span<std::size_t> ranks, instruction_set with) {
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
