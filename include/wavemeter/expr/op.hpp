#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace wavemeter::detail {

/// Every operation of the language. The order groups them by their number of operands.
enum class op : std::uint8_t {
  // Leaves.
  number,
  none,
  name,      ///< A counter, a launch field or a catalogue key; in a program, a column.
  variable,  ///< `$name`
  text,
  // One operand.
  negate,
  logical_not,
  is_present,  ///< `x != None`
  is_absent,   ///< `x == None`
  to_int,
  // Two operands.
  add,
  subtract,
  multiply,
  divide,
  power,
  modulo,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  logical_and,
  logical_or,
  smaller,  ///< `MIN(a, b)`
  larger,   ///< `MAX(a, b)`
  round,    ///< `ROUND(value, digits)`
  noise_clamp,
  only_with,  ///< The first operand, where the second is not missing. POOLED is made of it.
  concat,
  // Three operands: `a if condition else b`, in that order.
  select,
  // Over dispatches. QUANTILE has the fraction as its second operand; MEDIAN is QUANTILE(x, 0.5).
  avg,
  min,
  max,
  sum,
  count,
  std_dev,
  pooled,
  quantile,
};

constexpr bool is_reduction(op code) { return code >= op::avg; }

constexpr unsigned operand_count(op code) {
  if (code < op::negate) return 0;
  if (code < op::add) return 1;
  if (code < op::select || code == op::quantile) return 2;
  return code == op::select ? 3 : 1;
}

/// The names that can be called.
inline constexpr std::array<std::string_view, 14> function_names{
    "AVG",      "MIN",    "MAX",   "SUM",    "COUNT", "MEDIAN",      "STD",
    "QUANTILE", "POOLED", "ROUND", "TO_INT", "MOD",   "NOISE_CLAMP", "CONCAT"};

/// What each of them does with its usual number of arguments.
inline constexpr std::array<op, function_names.size()> function_operations{
    op::avg,      op::min,    op::max,   op::sum,    op::count,  op::quantile,    op::std_dev,
    op::quantile, op::pooled, op::round, op::to_int, op::modulo, op::noise_clamp, op::concat};

constexpr bool is_presence_test(op code) { return code == op::is_present || code == op::is_absent; }

/// Whether it gives 1 or 0.
constexpr bool is_condition(op code) {
  return (code >= op::less && code <= op::logical_or) || (code >= op::logical_not && code <= op::is_absent);
}

// A name's subscript: an instance from 0, or one of these.
inline constexpr int no_subscript = -1;
inline constexpr int each_channel = -2;  ///< `X[channel]`
inline constexpr int all_channels = -3;  ///< `X[all]`

/// The words that are not names.
inline constexpr std::array<std::string_view, 6> reserved_words{"None", "and", "or", "not", "if", "else"};

inline constexpr std::size_t max_formula_bytes = std::size_t{64} * 1024;
inline constexpr unsigned max_formula_depth = 64;
inline constexpr unsigned max_subscript = 65535;

}  // namespace wavemeter::detail
