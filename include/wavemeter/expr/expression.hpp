#pragma once

#include <wavemeter/expr/op.hpp>
#include <wavemeter/schema/schema.hpp>
#include <wavemeter/schema/tags.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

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

  static constexpr bool per_dispatch =
      !is_reduction(Code) && (A::per_dispatch || B::per_dispatch || C::per_dispatch);
  static constexpr bool has_reduction =
      is_reduction(Code) || A::has_reduction || B::has_reduction || C::has_reduction;
  static constexpr bool has_key = A::has_key || B::has_key || C::has_key;

  static constexpr op code = Code;

  A a;
  B b{};
  C c{};
};

/// What `with_unit` makes.
template <fixed_string Unit, class Inner>
struct unit_tag
    : node_traits<typename Inner::schema_type, Inner::per_dispatch, Inner::has_reduction, Inner::has_key> {
  static constexpr auto unit = Unit;

  Inner inner;
};

template <fixed_string Unit, class Inner>
constexpr unit_tag<Unit, Inner> labelled_as(Inner inner) {
  return {{}, inner};
}

template <class Node>
inline constexpr bool is_metric_tag = false;
template <class Schema>
inline constexpr bool is_metric_tag<metric_tag<Schema>> = true;

/// Whether it takes the expression's value, and not just its type, to tell what it reads.
template <class Node>
inline constexpr bool holds_metric_tag = is_metric_tag<Node>;
template <op Code, class A, class B, class C>
inline constexpr bool holds_metric_tag<operation<Code, A, B, C>> =
    holds_metric_tag<A> || holds_metric_tag<B> || holds_metric_tag<C>;  // NOLINT(misc-redundant-expression)
template <fixed_string Unit, class Inner>
inline constexpr bool holds_metric_tag<unit_tag<Unit, Inner>> = holds_metric_tag<Inner>;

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
  using made = operation<Code, decltype(as_node(values))...>;
  constexpr bool of_one_schema =
      (schemas_agree<typename made::schema_type, typename decltype(as_node(values))::schema_type> && ...);
  static_assert(of_one_schema, "wavemeter: the expression mixes counters of different archs or schemas");
  return made{as_node(values)...};
}

/// A check whose `type` is one of the mistakes, and not void.
template <class Check>
concept failed = !std::is_void_v<typename Check::type>;

/// The definition of a key, or of a `$variable`, as configs/ has it. The arch headers bring them all.
template <fixed_string Name>
struct builtin;

/// What a definition has unless it says otherwise.
struct plain_definition {
  static constexpr bool is_metric = false;
  static constexpr bool per_channel = false;
  static constexpr const char* unit = "";

  /// Calls `facts.add_caution(text, is_warning)` for each of its notes and warnings on an arch.
  template <class Gpu>
  static constexpr void cautions(auto& /*facts*/) {}
};
struct metric_definition : plain_definition {
  static constexpr bool is_metric = true;
};

/// A metric or a let whose key is in its type, as in the catalogue's own templates and in `expr`.
template <class Schema, fixed_string Key>
struct key_tag : node_traits<Schema, true, false, true> {
  int instance = whole_counter;
};

/// A `$variable` that has a formula.
template <class Schema, fixed_string Name, class Formula = decltype(builtin<Name>::template on<Schema>(0))>
struct variable_tag : node_traits<Schema, Formula::per_dispatch, Formula::has_reduction> {};

template <class Schema, fixed_string Key>
constexpr auto definition_of(key_tag<Schema, Key> metric) {
  return builtin<Key>::template on<Schema>(metric.instance);
}
template <class Schema, fixed_string Name, class Formula>
constexpr Formula definition_of(variable_tag<Schema, Name, Formula> /*variable*/) {
  return builtin<Name>::template on<Schema>(whole_counter);
}
template <fixed_string Unit, class Inner>
constexpr Inner definition_of(unit_tag<Unit, Inner> labelled) {
  return labelled.inner;
}

/// A node that stands for another expression.
template <class Node>
concept defined_node = requires(Node tag) { typed::definition_of(tag); };

template <class Node>
using definition_type = decltype(typed::definition_of(std::declval<Node>()));

template <class Node>
concept operation_node = requires { Node::code; };

/// Calls `visit` with the node and with all that it is made of, through definitions too.
template <class Node>
constexpr void walk(const Node& node, auto& visit) {
  visit(node);
  if constexpr (operation_node<Node>) {
    typed::walk(node.a, visit);
    typed::walk(node.b, visit);
    typed::walk(node.c, visit);
  } else if constexpr (defined_node<Node>) {
    typed::walk(typed::definition_of(node), visit);
  }
}

template <class Schema, class... Archs>
inline constexpr bool is_one_of = std::disjunction_v<std::is_same<Schema, Archs>...>;

/// `X[instance]`, where the instance is known to exist.
template <class Tag>
constexpr Tag instance_of(Tag tag, int instance) {
  tag.instance = instance;
  return tag;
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

// Under -Wshadow, g++ would otherwise warn of each enumerator of that name.
inline namespace constants {
/// The missing value. `x != none` tests for a value.
inline constexpr detail::typed::none_tag none{};
}  // namespace constants

}  // namespace wavemeter
