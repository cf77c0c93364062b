#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/data/instruction_sets.hpp>

#include <cstddef>
#include <span>

namespace wavemeter::detail {

/// Where a quantile lies among values in rising order: `past` of the way from one rank to the next.
struct quantile_place {
  std::size_t rank;
  double past;

  quantile_place(double fraction, std::size_t count)
      : rank{static_cast<std::size_t>(fraction * static_cast<double>(count - 1))},
        past{fraction * static_cast<double>(count - 1) - static_cast<double>(rank)} {}

  [[nodiscard]] std::size_t last_rank() const { return past == 0 ? rank : rank + 1; }
  [[nodiscard]] double between(double first, double last) const {
    return past == 0 ? first : first + (last - first) * past;
  }
};

/// Reorders `values`, none of them missing, just enough that each of `ranks` holds what sorting would put
/// there.
void place_ranks(std::span<double> values, std::span<std::size_t> ranks,
                 instruction_set with = best_instruction_set());

/// The same for the ranks that `placed_quantile` reads for each of `fractions`.
void place_quantiles(std::span<double> values, std::span<const double> fractions,
                     instruction_set with = best_instruction_set());

/// An exact quantile, interpolated linearly; missing when there are no values.
double placed_quantile(std::span<const double> values, double fraction);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/run/quantiles.ipp>
#endif
