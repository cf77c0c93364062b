#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/expr/op.hpp>

#include <limits>

namespace wavemeter::detail {

/// What a series' reductions need, bar quantiles, in a fixed size.
struct moments {
  double count = 0;
  double sum = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  /// The sum of squared distances from the mean, which unlike the sum of squares does not cancel.
  double spread = 0;

  /// Takes one value, as far as that reduction needs it.
  template <op Code>
  constexpr void add(double value) {
    if (is_missing(value)) return;
    if (Code == op::std_dev) return merge({.count = 1, .sum = value}, true);
    count += 1;
    if (Code == op::sum || Code == op::avg) sum += value;
    if (Code == op::min) min = value < min ? value : min;
    if (Code == op::max) max = value > max ? value : max;
  }

  constexpr void merge(const moments& other, bool with_spread) {
    if (with_spread && count > 0 && other.count > 0) {
      const double gap = other.sum / other.count - sum / count;
      spread += gap * gap * (count * other.count / (count + other.count));
    }
    spread += other.spread;
    count += other.count;
    sum += other.sum;
    min = other.min < min ? other.min : min;
    max = other.max > max ? other.max : max;
  }

  /// For any reduction but a quantile.
  [[nodiscard]] double reduced(op code) const {
    if (code == op::count) return count;
    if (count == 0) return missing_value;
    switch (code) {
      case op::min: return min;
      case op::max: return max;
      case op::sum: return sum;
      case op::std_dev: return count > 1 ? __builtin_sqrt(spread / (count - 1)) : missing_value;
      default: return sum / count;
    }
  }
};

}  // namespace wavemeter::detail
