#pragma once

#include <wavemeter/core/config.hpp>

#include <span>

namespace wavemeter::detail {

/// Reorders `values`, none of them missing, just enough for `placed_quantile` to read each of `fractions`.
void place_quantiles(std::span<double> values, std::span<const double> fractions);

/// An exact quantile, interpolated linearly; missing when there are no values.
double placed_quantile(std::span<const double> values, double fraction);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/run/quantiles.ipp>
#endif
