#pragma once

#include <wavemeter/expr/templates/lacks.hpp>
#include <wavemeter/expr/templates/record_entries.hpp>

#include <cstddef>
#include <type_traits>

namespace wavemeter::detail::typed {

/// What the type of an expression does not say of one of its leaves.
struct leaf_value {
  const metric_code* metric = nullptr;
  double number = 0;
};

/// Copies the leaves' values out of an expression, or into it. Returns the place after them.
template <class Node, class Leaf>
[[gnu::always_inline]] constexpr Leaf* copy_leaves(Node& node, Leaf* at) {
  using type = std::remove_const_t<Node>;
  constexpr bool stores = std::is_const_v<Node>;
  if constexpr (operation_node<type>) {
    return typed::copy_leaves(node.c, typed::copy_leaves(node.b, typed::copy_leaves(node.a, at)));
  } else if constexpr (requires { node.inner; }) {
    return typed::copy_leaves(node.inner, at);
  } else if constexpr (std::is_same_v<type, constant>) {
    if constexpr (stores) at->number = node.value;
    if constexpr (!stores) node.value = at->number;
    return at + 1;
  } else if constexpr (requires { node.instance; }) {
    if constexpr (stores) at->number = node.instance;
    if constexpr (!stores) node.instance = static_cast<int>(at->number);
    if constexpr (stores && is_metric_tag<type>) at->metric = node.compiled;
    if constexpr (!stores && is_metric_tag<type>) node.compiled = at->metric;
    return at + 1;
  } else {
    return at;
  }
}

template <class Expression>
constexpr double evaluate_leaves(const leaf_value* leaves, const any_record& values) {
  Expression formula{};
  typed::copy_leaves(formula, leaves);
  return typed::value_on(formula, values);
}

inline constexpr std::size_t most_leaf_values = 64;

/// An expression without its type.
struct erased_formula {
  record_layout layout;
  double (*evaluate)(const leaf_value*, const any_record&);
  bool is_one_metric;
  leaf_value leaves[most_leaf_values]{};
};

template <class Node>
inline constexpr std::size_t leaf_count = step_count<Node>;
template <op Code, class A, class B, class C>
inline constexpr std::size_t leaf_count<operation<Code, A, B, C>> =
    leaf_count<A> + leaf_count<B> + leaf_count<C>;
template <fixed_string Unit, class Inner>
inline constexpr std::size_t leaf_count<unit_tag<Unit, Inner>> = leaf_count<Inner>;

/// An expression with metrics, checked against a record of `Tags` as it is passed. A metric's type does not
/// say what it reads, so only a constructor that runs while compiling can tell.
template <bool HasFigures, class... Tags>
class checked_formula {
 public:
  template <class Expression>
    requires holds_metric_tag<Expression>
  consteval checked_formula(const Expression& formula)  // NOLINT(google-explicit-constructor)
      : erased_{record_entries<Tags...>::template layout_for<typename Expression::schema_type>(),
                evaluate_leaves<Expression>, is_metric_tag<Expression>} {
    static_assert(leaf_count<Expression> <= most_leaf_values,
                  "wavemeter: with more than 64 operands, write the formula as an `expr`");
    const lack_finder finder{{erased_.layout.inputs, sizeof...(Tags)}, HasFigures};
    const step lacking = finder.first_in(typed::steps_of(formula));
    if (lacking.is_input()) lacking.refuse();
    typed::copy_leaves(formula, erased_.leaves);
  }

  [[nodiscard, gnu::always_inline]] constexpr double value(const record_entries<Tags...>& values,
                                                           const system_figures& figures) const {
    const any_record source{erased_.layout, values.entries, &figures};
    const leaf_value& first = erased_.leaves[0];
    // With this shortcut, an optimiser drops the other leaves.
    if (erased_.is_one_metric) return first.metric->evaluate(source, static_cast<int>(first.number));
    return erased_.evaluate(erased_.leaves, source);
  }

 private:
  /// One member, since clang 15 crashes on a consteval constructor's result if it has padding between them.
  erased_formula erased_;
};

}  // namespace wavemeter::detail::typed
