#pragma once

#include <wavemeter/expr/arithmetic.hpp>
#include <wavemeter/expr/expression.hpp>

#include <type_traits>

namespace wavemeter {
namespace detail::typed {

/// A tuple of bindings that device code can use too.
template <class... Tags>
struct binding_list {
  constexpr void for_each(auto /*visit*/) const {}
};

template <class Tag, class... Others>
struct binding_list<Tag, Others...> {
  binding<Tag> first;
  binding_list<Others...> others;

  constexpr explicit binding_list(binding<Tag> head, binding<Others>... tail)
      : first{head}, others{tail...} {}

  constexpr void for_each(auto visit) const {
    visit(first.tag, first.value);
    others.for_each(visit);
  }
};

}  // namespace detail::typed

/// The values of one dispatch, on the stack: `record{gpu::SQ_INSTS_VALU = 640, gpu::SQ_WAVES = 64}`.
/// As in a recorder, values of the same counter add up.
template <class... Tags>
class record {
 public:
  constexpr explicit record(detail::typed::binding<Tags>... values) : values_{values...} {}

  /// Calls `visit(tag, value)` for each value.
  constexpr void for_each(auto visit) const { values_.for_each(visit); }

 private:
  detail::typed::binding_list<Tags...> values_;
};

namespace detail::typed {

template <class Tag>
constexpr bool counts_toward(Tag given, Tag wanted) {
  if constexpr (requires { wanted.instance; }) {
    return wanted.instance == whole_counter || wanted.instance == given.instance;
  } else {
    return true;
  }
}

template <class Tag, class... Tags>
constexpr double value_on(Tag wanted, const record<Tags...>& values) {
  static_assert((std::is_same_v<Tag, Tags> || ...),
                "wavemeter: the record lacks a value that the expression reads");
  double sum = missing_value;
  bool has_part = false;
  values.for_each([&]<class Given>([[maybe_unused]] Given given, [[maybe_unused]] double value) {
    if constexpr (std::is_same_v<Given, Tag>) {
      if (!counts_toward(given, wanted)) return;
      sum = has_part ? sum + value : value;
      has_part = true;
    }
  });
  return sum;
}

template <class... Tags>
constexpr double value_on(constant leaf, const record<Tags...>& /*values*/) {
  return leaf.value;
}

template <class... Tags>
constexpr double value_on(none_tag /*leaf*/, const record<Tags...>& /*values*/) {
  return missing_value;
}

template <class... Tags>
constexpr double value_on(no_operand /*leaf*/, const record<Tags...>& /*values*/) {
  return 0;
}

template <op Code, class A, class B, class C, class... Tags>
[[gnu::always_inline]] constexpr double value_on(const operation<Code, A, B, C>& node,
                                                 const record<Tags...>& values) {
  return detail::apply(Code, value_on(node.a, values), value_on(node.b, values), value_on(node.c, values));
}

}  // namespace detail::typed

/// The expression's value on one record, or NaN when it is missing. It allocates nothing, and works in
/// constant expressions and in device code.
template <expression Expression, class... Tags>
[[gnu::always_inline]] constexpr double value_of(Expression formula, const record<Tags...>& values) {
  static_assert(!Expression::has_reduction, "wavemeter: a reduction needs many dispatches, not one record");
  static_assert(!Expression::has_key,
                "wavemeter: a catalogue metric needs a profile or a recorder, not one record");
  return detail::typed::value_on(formula, values);
}

}  // namespace wavemeter
