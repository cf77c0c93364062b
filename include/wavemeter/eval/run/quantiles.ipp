#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/eval/run/quantiles.hpp>

#include <algorithm>
#include <bit>
#include <vector>

namespace wavemeter::detail {

/// Moves the values that pass to the front, without the mispredicted branch that dominates `std::partition`.
template <class Test>
double* move_to_front(double* first, double* last, Test passes) {
  double* boundary = first;
  for (; first != last; ++first) {
    const double value = *first;
    *first = *boundary;
    *boundary = value;
    boundary += passes(value) ? 1 : 0;
  }
  return boundary;
}

/// Quickselect for several places at once: afterwards each of `places`, ascending, holds what sorting would
/// put there. `attempts` bounds the splits before it gives up on the pivots and sorts.
inline void select_places(double* first, double* last, std::span<double* const> places, unsigned attempts) {
  constexpr std::ptrdiff_t few = 12;
  while (!places.empty()) {
    const std::ptrdiff_t size = last - first;
    if (size <= few || attempts-- == 0) return std::sort(first, last);

    const double a = first[size / 4];
    const double b = first[size / 2];
    const double pivot = std::max(std::min(a, b), std::min(std::max(a, b), last[-size / 4]));
    double* middle = move_to_front(first, last, [pivot](double value) { return value < pivot; });
    // Counters repeat a lot. If the pivot is the smallest value, all its copies are in place at once.
    const bool all_equal = middle == first;
    if (all_equal) middle = move_to_front(first, last, [pivot](double value) { return value == pivot; });

    const auto before =
        static_cast<std::size_t>(std::lower_bound(places.begin(), places.end(), middle) - places.begin());
    if (!all_equal) select_places(first, middle, places.first(before), attempts);
    first = middle;
    places = places.subspan(before);
  }
}

WAVEMETER_INLINE void place_quantiles(std::span<double> values, std::span<const double> fractions) {
  if (values.size() < 2) return;
  std::vector<double*> places;
  places.reserve(2 * fractions.size());
  for (const double fraction : fractions) {
    const auto below = static_cast<std::size_t>(fraction * static_cast<double>(values.size() - 1));
    places.push_back(&values[below]);
    places.push_back(&values[std::min(below + 1, values.size() - 1)]);
  }
  std::sort(places.begin(), places.end());
  const auto attempts = 3 * static_cast<unsigned>(std::bit_width(values.size()));
  select_places(values.data(), values.data() + values.size(), places, attempts);
}

WAVEMETER_INLINE double placed_quantile(std::span<const double> values, double fraction) {
  if (values.empty()) return missing_value;
  const double position = fraction * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double past = position - static_cast<double>(below);
  return past == 0 ? values[below] : values[below] + (values[below + 1] - values[below]) * past;
}

}  // namespace wavemeter::detail
