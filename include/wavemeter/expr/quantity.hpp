#pragma once

// How units pass through operations, for typed expressions and for text alike.

#include <wavemeter/core/dimension.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/expr/op.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <string>
#include <string_view>

namespace wavemeter::detail {

struct quantity {
  enum knowledge {
    number,   ///< A plain factor in a product, and in a sum whatever the other term is.
    unknown,  ///< It goes with anything.
    known,
  };

  knowledge is = number;
  dimension measures{};
  /// Empty where the scale is not known: a number may have changed it, and some counters tick once in four
  /// cycles.
  std::string_view unit{};
};

/// Unknown if `unit` is empty.
constexpr quantity quantity_in(std::string_view unit) {
  return {unit.empty() ? quantity::unknown : quantity::known, dimension_of_unit(unit), unit};
}
constexpr quantity quantity_of(const counter_info& counter) {
  return {counter.counts.empty() ? quantity::unknown : quantity::known, dimension_of_unit(counter.counts)};
}
constexpr quantity quantity_of(const spec_field& field) {
  return {quantity::known, dimension_of_unit(field.unit), field.unit};
}
inline constexpr quantity denom_quantity{quantity::known, {.denom = 1}};

/// Whether an operation's first operand must measure what its last does.
constexpr bool needs_like_operands(op code) {
  return code == op::add || code == op::subtract || code == op::modulo ||
         (code >= op::less && code <= op::not_equal) || code == op::smaller || code == op::larger ||
         code == op::noise_clamp || code == op::select;
}

constexpr bool are_unlike(op code, const quantity& first, const quantity& last) {
  return needs_like_operands(code) && first.is == quantity::known && last.is == quantity::known &&
         first.measures != last.measures;
}

constexpr quantity quantity_after(op code, const quantity& first, const quantity& last) {
  if (is_condition(code)) return {};
  if (code == op::count) return {quantity::known, {.count = 1}};
  const quantity& lesser = first.is < last.is ? first : last;
  const quantity& greater = first.is < last.is ? last : first;
  if (code == op::multiply || code == op::divide || code == op::power) {
    const bool is_unknown = first.is == quantity::unknown || last.is == quantity::unknown;
    if (is_unknown || (code == op::power && first.measures != dimension{})) return {quantity::unknown};
    const bool is_bandwidth = code == op::divide && first.unit == "bytes" && last.unit == "ns";
    const int power = code == op::multiply ? 1 : (code == op::divide ? -1 : 0);
    return {greater.is, times(first.measures, last.measures, power), is_bandwidth ? "GB/s" : ""};
  }
  if (!needs_like_operands(code)) return first;
  const bool keeps_unit = lesser.is == quantity::number || lesser.unit == greater.unit;
  return {greater.is, greater.measures, keeps_unit ? greater.unit : ""};
}

/// A unit with `$denom` spelt out: "bytes per wave".
inline std::string shown_unit(std::string_view unit, normalization per) {
  return replace_all(unit, "$denom", name_of(per).substr(std::string_view{"per_"}.size()));
}

}  // namespace wavemeter::detail
