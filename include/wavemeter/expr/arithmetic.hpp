#pragma once

#include <wavemeter/core/missing.hpp>
#include <wavemeter/expr/op.hpp>

#include <type_traits>

// What each per-value operation means, on one value. Constant folding, typed expressions (device code too)
// and the engine's slow operations all come here. Compiler builtins stand in for <cmath>, which is neither
// constexpr nor callable from every device compiler.

namespace wavemeter::detail {

/// A comparison's outcome as a value: missing when an operand is.
constexpr double truth(bool holds, double a, double b) {
  if (is_missing(a) || is_missing(b)) return missing_value;
  return holds ? 1.0 : 0.0;
}

/// From here on every double is a whole number.
inline constexpr double first_without_fraction = 4503599627370496.0;

constexpr double magnitude(double a) { return a < 0 ? -a : a; }

constexpr double toward_zero(double a) {
  return magnitude(a) < first_without_fraction ? static_cast<double>(static_cast<long long>(a)) : a;
}

constexpr double half_to_even(double a) {
  const double whole = toward_zero(a);
  const double rest = magnitude(a - whole);
  const bool away = rest > 0.5 || (rest == 0.5 && static_cast<long long>(whole) % 2 != 0);
  if (!away) return whole;
  return a < 0 ? whole - 1 : whole + 1;
}

constexpr double round_to(double a, double digits) {
  if (is_missing(digits)) return missing_value;
  double scale = 1;
  for (int i = 1; i <= magnitude(digits) && i < 308; ++i) scale *= 10;
  if (digits < 0) return half_to_even(a / scale) * scale;
  return magnitude(a) < first_without_fraction / scale ? half_to_even(a * scale) / scale : a;
}

/// `fmod` by long division, which is exact.
constexpr double constant_remainder(double a, double b) {
  double rest = magnitude(a);
  double part = magnitude(b);
  while (part <= rest / 2) part *= 2;
  for (; rest >= magnitude(b); part /= 2) rest -= rest >= part ? part : 0;
  return a < 0 ? -rest : rest;
}

constexpr double constant_power(double a, long long exponent) {
  if (exponent < 0) return 1 / constant_power(a, -exponent);
  if (exponent == 0) return 1;
  const double root = constant_power(a, exponent / 2);
  return root * root * (exponent % 2 != 0 ? a : 1);
}

// clang cannot evaluate these two builtins while compiling, and AMD's code generator has no function to call
// for them.
#ifdef __HIP_DEVICE_COMPILE__
#define WAVEMETER_MATH(name) __ocml_##name##_f64
#else
#define WAVEMETER_MATH(name) __builtin_##name
#endif

/// The remainder with the divisor's sign, as in Python.
constexpr double modulo(double a, double b) {
  if (b == 0) return missing_value;
  const double rest = std::is_constant_evaluated() ? constant_remainder(a, b) : WAVEMETER_MATH(fmod)(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

constexpr double power(double a, double b) {
  if (is_missing(a) || is_missing(b) || (a == 0 && b < 0)) return missing_value;
  if (std::is_constant_evaluated() && b == toward_zero(b))
    return constant_power(a, static_cast<long long>(b));
  return WAVEMETER_MATH(pow)(a, b);
}

#undef WAVEMETER_MATH

constexpr double divided(double a, double b) { return b == 0 ? missing_value : a / b; }

/// `a`, unless `other` is missing.
constexpr double only_with(double a, double other) { return is_missing(other) ? missing_value : a; }

/// The value of a per-value operation. With a constant `code` it compiles to that operation alone.
[[gnu::always_inline]] constexpr double apply(op code, double a, double b = 0, double c = 0) {
  switch (code) {
    case op::negate: return -a;
    case op::logical_not: return truth(a == 0, a, a);
    case op::is_present: return is_missing(a) ? 0 : 1;
    case op::is_absent: return is_missing(a) ? 1 : 0;
    case op::to_int: return toward_zero(a);
    case op::add: return a + b;
    case op::subtract: return a - b;
    case op::multiply: return a * b;
    case op::divide: return divided(a, b);
    case op::power: return power(a, b);
    case op::modulo: return modulo(a, b);
    case op::less: return truth(a < b, a, b);
    case op::less_equal: return truth(a <= b, a, b);
    case op::greater: return truth(a > b, a, b);
    case op::greater_equal: return truth(a >= b, a, b);
    case op::equal: return truth(a == b, a, b);
    case op::not_equal: return truth(a != b, a, b);
    case op::logical_and: return truth(a != 0 && b != 0, a, b);
    case op::logical_or: return truth(a != 0 || b != 0, a, b);
    case op::smaller: return only_with(b < a ? b : a, b);
    case op::larger: return only_with(b > a ? b : a, b);
    case op::round: return round_to(a, b);
    case op::noise_clamp: return only_with(a < 0 ? 0 : a, b);
    case op::only_with: return only_with(a, b);
    case op::select: return only_with(b != 0 ? a : c, b);
    default: return missing_value;
  }
}

/// The same for an operation that a type names. Without optimisation, the commonest still cost only
/// themselves.
template <op Code>
[[gnu::always_inline]] constexpr double apply(double a, double b, double c) {
  constexpr bool tolerates_missing = Code == op::is_present || Code == op::is_absent || Code == op::select;
  // Arithmetic on NaN is no constant expression.
  if (std::is_constant_evaluated() && !tolerates_missing && (is_missing(a) || is_missing(b)))
    return missing_value;
  if constexpr (Code == op::add) {
    return a + b;
  } else if constexpr (Code == op::subtract) {
    return a - b;
  } else if constexpr (Code == op::multiply) {
    return a * b;
  } else if constexpr (Code == op::divide) {
    return divided(a, b);
  } else {
    return apply(Code, a, b, c);
  }
}

}  // namespace wavemeter::detail
