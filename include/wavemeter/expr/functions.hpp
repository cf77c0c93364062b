#pragma once

#include <wavemeter/expr/expression.hpp>

// The functions of the formula language, for typed expressions.

namespace wavemeter {

/// The mean over the dispatches. Like every reduction, it skips missing values.
constexpr auto avg(detail::typed::operand auto series) {
  return detail::typed::make<detail::op::avg>(series);
}

/// The least value over the dispatches.
constexpr auto min(detail::typed::operand auto series) {
  return detail::typed::make<detail::op::min>(series);
}

/// The greatest value over the dispatches.
constexpr auto max(detail::typed::operand auto series) {
  return detail::typed::make<detail::op::max>(series);
}

/// The total over the dispatches; `sum(1)` counts them.
constexpr auto sum(detail::typed::operand auto series) {
  return detail::typed::make<detail::op::sum>(series);
}

/// The number of dispatches that have a value.
constexpr auto count(detail::typed::operand auto series) {
  return detail::typed::make<detail::op::count>(series);
}

/// The sample standard deviation over the dispatches.
constexpr auto std_dev(detail::typed::operand auto series) {
  return detail::typed::make<detail::op::std_dev>(series);
}

/// The expression with each counter replaced by its mean: total bytes over total time.
constexpr auto pooled(detail::typed::operand auto series) {
  return detail::typed::make<detail::op::pooled>(series);
}

/// The value that `fraction` (0 to 1) of the dispatches lie below, interpolated linearly.
constexpr auto quantile(detail::typed::operand auto series, double fraction) {
  return detail::typed::make<detail::op::quantile>(series, fraction);
}

/// The middle value over the dispatches.
constexpr auto median(detail::typed::operand auto series) { return wavemeter::quantile(series, 0.5); }

/// The least of two or more values.
template <class A, class B, class... More>
  requires detail::typed::operands<A, B, More...>
constexpr auto min(A a, B b, More... more) {
  if constexpr (sizeof...(More) == 0) {
    return detail::typed::make<detail::op::smaller>(a, b);
  } else {
    return detail::typed::make<detail::op::smaller>(a, wavemeter::min(detail::typed::as_node(b), more...));
  }
}

/// The greatest of two or more values.
template <class A, class B, class... More>
  requires detail::typed::operands<A, B, More...>
constexpr auto max(A a, B b, More... more) {
  if constexpr (sizeof...(More) == 0) {
    return detail::typed::make<detail::op::larger>(a, b);
  } else {
    return detail::typed::make<detail::op::larger>(a, wavemeter::max(detail::typed::as_node(b), more...));
  }
}

/// The language's `base ** exponent`.
template <class A, detail::typed::operands<A> B>
constexpr auto pow(A base, B exponent) {
  return detail::typed::make<detail::op::power>(base, exponent);
}

/// The remainder, with the divisor's sign.
template <class A, detail::typed::operands<A> B>
constexpr auto mod(A dividend, B divisor) {
  return detail::typed::make<detail::op::modulo>(dividend, divisor);
}

/// Makes a negative difference 0, with a warning from 1% of `reference`.
template <class A, detail::typed::operands<A> B>
constexpr auto noise_clamp(A difference, B reference) {
  return detail::typed::make<detail::op::noise_clamp>(difference, reference);
}

/// Rounds to `digits` decimals, half to even.
constexpr auto round(expression auto value, int digits = 0) {
  return detail::typed::make<detail::op::round>(value, digits);
}

/// Drops the fraction.
constexpr auto to_int(expression auto value) { return detail::typed::make<detail::op::to_int>(value); }

/// The language's `chosen if condition else otherwise`.
constexpr auto where(expression auto condition, detail::typed::operand auto chosen,
                     detail::typed::operand auto otherwise) {
  return detail::typed::make<detail::op::select>(chosen, condition, otherwise);
}

}  // namespace wavemeter
