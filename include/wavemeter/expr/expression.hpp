#pragma once

#include <wavemeter/expr/op.hpp>
#include <wavemeter/schema/schema.hpp>
#include <wavemeter/schema/tags.hpp>

#include <concepts>
#include <type_traits>

// Typed expressions: the formula language as C++ operators. An expression is a small constexpr tree whose
// type knows its schema and whether it is per-dispatch.

namespace wavemeter {

/// A typed expression, such as `gpu::SQ_INSTS_VALU / gpu::SQ_WAVES`.
template <class Node>
concept expression = requires {
  typename std::remove_cvref_t<Node>::schema_type;
  std::remove_cvref_t<Node>::has_reduction;
};

/// An expression with a value for each dispatch.
template <class Node>
concept per_dispatch_expression = expression<Node> && std::remove_cvref_t<Node>::per_dispatch;

/// An expression with one value for all the dispatches, such as `max(gpu::Duration)`.
template <class Node>
concept reduced_expression = expression<Node> && !std::remove_cvref_t<Node>::per_dispatch;

namespace detail::typed {

struct constant : node_traits<void, false> {
  double value;
};

struct none_tag : node_traits<void, false> {};

/// Fills the places of the operands that an operation lacks.
struct no_operand : node_traits<void, false> {};

template <class A, class B>
using either_schema = std::conditional_t<std::is_void_v<A>, B, A>;

template <op Code, class A, class B = no_operand, class C = no_operand>
struct operation {
  using schema_type =
      either_schema<typename A::schema_type, either_schema<typename B::schema_type, typename C::schema_type>>;
  static_assert(schemas_agree<schema_type, typename B::schema_type> &&
                    schemas_agree<schema_type, typename C::schema_type>,
                "wavemeter: the expression mixes counters of different archs or schemas");

  static constexpr bool per_dispatch =
      !is_reduction(Code) && (A::per_dispatch || B::per_dispatch || C::per_dispatch);
  static constexpr bool has_reduction =
      is_reduction(Code) || A::has_reduction || B::has_reduction || C::has_reduction;
  static constexpr bool has_key = A::has_key || B::has_key || C::has_key;

  A a;
  B b{};
  C c{};
};

template <class Value>
concept operand = expression<Value> || number<Value>;

/// Operands of which at least one is an expression, so that plain arithmetic is left alone.
template <class... Values>
concept operands = (expression<Values> || ...) && (operand<Values> && ...);

template <operand Value>
constexpr auto as_node(Value value) {
  if constexpr (expression<Value>) {
    return value;
  } else {
    return constant{{}, static_cast<double>(value)};
  }
}

template <op Code, class... Values>
constexpr auto make(Values... values) {
  return operation<Code, decltype(as_node(values))...>{as_node(values)...};
}

/// As in the language, comparing with `none` asks whether there is a value.
template <op Comparison, op Test, class A, class B>
constexpr auto compare_or_test(A a, B b) {
  if constexpr (std::is_same_v<B, none_tag>) {
    return make<Test>(a);
  } else if constexpr (std::is_same_v<A, none_tag>) {
    return make<Test>(b);
  } else {
    return make<Comparison>(a, b);
  }
}

// clang-format off
constexpr auto operator-(expression auto a) { return make<op::negate>(a); }
constexpr auto operator!(expression auto a) { return make<op::logical_not>(a); }
template <class A, operands<A> B> constexpr auto operator+(A a, B b) { return make<op::add>(a, b); }
template <class A, operands<A> B> constexpr auto operator-(A a, B b) { return make<op::subtract>(a, b); }
template <class A, operands<A> B> constexpr auto operator*(A a, B b) { return make<op::multiply>(a, b); }
template <class A, operands<A> B> constexpr auto operator/(A a, B b) { return make<op::divide>(a, b); }
template <class A, operands<A> B> constexpr auto operator<(A a, B b) { return make<op::less>(a, b); }
template <class A, operands<A> B> constexpr auto operator<=(A a, B b) { return make<op::less_equal>(a, b); }
template <class A, operands<A> B> constexpr auto operator>(A a, B b) { return make<op::greater>(a, b); }
template <class A, operands<A> B> constexpr auto operator>=(A a, B b) { return make<op::greater_equal>(a, b); }
template <class A, operands<A> B> constexpr auto operator&&(A a, B b) { return make<op::logical_and>(a, b); }
template <class A, operands<A> B> constexpr auto operator||(A a, B b) { return make<op::logical_or>(a, b); }
template <class A, operands<A> B> constexpr auto operator==(A a, B b) {
  return compare_or_test<op::equal, op::is_absent>(a, b);
}
template <class A, operands<A> B> constexpr auto operator!=(A a, B b) {
  return compare_or_test<op::not_equal, op::is_present>(a, b);
}
// clang-format on

}  // namespace detail::typed

/// The missing value. `x != none` tests for a value.
inline constexpr detail::typed::none_tag none{};

}  // namespace wavemeter
