#pragma once

#include <wavemeter/core/dimension.hpp>
#include <wavemeter/expr/expression.hpp>
#include <wavemeter/expr/quantity.hpp>
#include <wavemeter/expr/templates/steps.hpp>

#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

namespace wavemeter {
namespace detail {

namespace mistake {
/// It has no definition, so the compiler's error shows its arguments.
template <fixed_string One, fixed_string Other>
struct these_units_do_not_go_together;
namespace in_a_metric {
inline void these_units_do_not_go_together() {}
}  // namespace in_a_metric
}  // namespace mistake

namespace typed {

/// An expression's quantity, and the first two parts of it that should be alike and are not.
struct unit_check {
  quantity whole{};
  bool has_clash = false;
  quantity one{};
  quantity other{};
};

/// Of a leaf whose type says it.
template <class Node>
inline constexpr unit_check units_in{};
template <class Schema, std::size_t Index, unsigned Channels>
inline constexpr unit_check units_in<counter_tag<Schema, Index, Channels>>{
    quantity_of(Schema::info.counters[Index])};
template <std::size_t Index>
inline constexpr unit_check units_in<launch_tag<Index>>{quantity_in(launch_fields[Index].unit)};
template <std::size_t Index>
inline constexpr unit_check units_in<spec_tag<Index>>{quantity_of(spec_fields[Index])};
template <>
inline constexpr unit_check units_in<denom_tag>{denom_quantity};
template <class Schema, fixed_string Key>
inline constexpr unit_check units_in<key_tag<Schema, Key>>{quantity_in(builtin<Key>::unit)};
template <class Schema, fixed_string Name, class Formula>
inline constexpr unit_check units_in<variable_tag<Schema, Name, Formula>>{quantity_in(builtin<Name>::unit)};

constexpr unit_check units_after(op code, const unit_check& a, const unit_check& b, const unit_check& c) {
  const quantity& last = code == op::select ? c.whole : b.whole;
  unit_check found = a.has_clash ? a : (b.has_clash ? b : c);
  if (!found.has_clash) found = {{}, are_unlike(code, a.whole, last), a.whole, last};
  found.whole = quantity_after(code, a.whole, last);
  return found;
}

template <class Node>
constexpr unit_check units_of([[maybe_unused]] const Node& node) {
  if constexpr (operation_node<Node>) {
    return units_after(Node::code, typed::units_of(node.a), typed::units_of(node.b), typed::units_of(node.c));
  } else if constexpr (is_metric_tag<Node>) {
    return {quantity_in(node.compiled->facts->unit)};
  } else if constexpr (requires { node.inner; }) {
    unit_check found = typed::units_of(node.inner);
    found.whole = quantity_in(Node::unit.view());
    return found;
  } else {
    return units_in<Node>;
  }
}

/// A unit or, failing that, a dimension in words: "bytes/count".
struct unit_words {
  char text[128]{};
  std::size_t size = 0;

  constexpr explicit unit_words(const quantity& of) {
    append(of.unit);
    const dimension& powers = of.measures;
    for (const int sign : {1, -1}) {
      if (!of.unit.empty()) return;
      if (sign < 0 && size == 0) append(powers == dimension{} ? "a share" : "1");
      repeat("bytes", powers.bytes, sign);
      repeat("count", powers.count, sign);
      repeat("cycles", powers.cycles, sign);
      repeat("time", powers.time, sign);
      repeat("$denom", powers.denom, sign);
    }
  }

  constexpr void append(std::string_view words) {
    for (std::size_t at = 0; at < words.size() && size < sizeof(text); ++at) text[size++] = words[at];
  }
  constexpr void repeat(std::string_view word, int power, int sign) {
    for (int i = 0; i < power * sign; ++i) {
      append(sign < 0 ? "/" : (size > 0 ? "*" : ""));
      append(word);
    }
  }
};

template <class Node>
  requires(!holds_metric_tag<Node>)
constexpr auto clash_in() {
  constexpr unit_check found = typed::units_of(Node{});
  if constexpr (found.has_clash) {
    constexpr unit_words one{found.one};
    constexpr unit_words other{found.other};
    constexpr fixed_string<one.size + 1> first{std::string_view{one.text, one.size}};
    constexpr fixed_string<other.size + 1> second{std::string_view{other.text, other.size}};
    return std::type_identity<mistake::these_units_do_not_go_together<first, second>>{};
  } else {
    return std::type_identity<void>{};
  }
}

}  // namespace typed
}  // namespace detail

/// Returns the expression, and does not compile if it adds, compares or chooses between unlike dimensions.
template <expression Expression>
constexpr Expression check_units(Expression formula) {
  return formula;
}
/// One with metrics of `gpu::metrics` has to be a constant, since their type does not say their units.
template <expression Expression>
  requires detail::typed::holds_metric_tag<Expression>
consteval Expression check_units(Expression formula) {
  if (detail::typed::units_of(formula).has_clash)
    detail::mistake::in_a_metric::these_units_do_not_go_together();
  return formula;
}
template <expression Expression>
  requires detail::typed::failed<decltype(detail::typed::clash_in<Expression>())>
auto check_units(Expression) -> typename decltype(detail::typed::clash_in<Expression>())::type;

/// Says what a number or an expression is in: `with_unit<"bytes/request">(64)`. It changes no value.
template <detail::fixed_string Unit>
constexpr auto with_unit(detail::typed::operand auto value) {
  return detail::typed::labelled_as<Unit>(detail::typed::as_node(value));
}

/// Empty where it cannot be told, as for a counter of your own.
template <expression Expression>
constexpr std::optional<dimension> dimension_of(const Expression& formula) {
  const detail::typed::unit_check found = detail::typed::units_of(formula);
  if (found.has_clash || found.whole.is == detail::quantity::unknown) return std::nullopt;
  return found.whole.measures;
}

}  // namespace wavemeter
