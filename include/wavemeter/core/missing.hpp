#pragma once

#include <limits>

namespace wavemeter::detail {

/// How a missing value is held in columns and blocks.
inline constexpr double missing_value = std::numeric_limits<double>::quiet_NaN();

constexpr bool is_missing(double value) { return value != value; }  // NOLINT(misc-redundant-expression)

}  // namespace wavemeter::detail
