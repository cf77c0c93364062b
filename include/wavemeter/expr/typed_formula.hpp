#pragma once

#include <wavemeter/expr/any_formula.hpp>
#include <wavemeter/expr/expression.hpp>
#include <wavemeter/expr/postfix.hpp>

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

// Lowers typed expressions to the code that the parser makes of text.

namespace wavemeter {

class catalog;

namespace detail {

class definitions;

namespace typed {

static_assert(whole_counter == no_subscript);

template <class Schema, std::size_t Index, unsigned Channels>
void lower(counter_tag<Schema, Index, Channels> leaf, postfix& out) {
  const std::string_view name = Schema::info.counters[Index].name;
  out.push_name(leaf.as_sum ? std::string{name}.append(sum_suffix) : name, leaf.instance);
}

template <std::size_t Index>
void lower(launch_tag<Index> /*leaf*/, postfix& out) {
  out.push_name(launch_fields[Index].name);
}

template <std::size_t Index>
void lower(spec_tag<Index> /*leaf*/, postfix& out) {
  out.push_variable(spec_fields[Index].name);
}

template <class Schema>
void lower(metric_tag<Schema> leaf, postfix& out) {
  out.push_name(leaf.key, leaf.instance);
}

inline void lower(denom_tag /*leaf*/, postfix& out) { out.push_variable("denom"); }
inline void lower(constant leaf, postfix& out) { out.push_number(leaf.value); }
inline void lower(none_tag /*leaf*/, postfix& out) { out.push(op::none); }
inline void lower(no_operand /*leaf*/, postfix& /*out*/) {}

template <op Code, class A, class B, class C>
void lower(const operation<Code, A, B, C>& node, postfix& out) {
  lower(node.a, out);
  lower(node.b, out);
  lower(node.c, out);
  out.push(Code);
}

}  // namespace typed

/// The schema that a formula is tied to, or void.
template <class Formula>
struct schema_of_formula : std::type_identity<typename Formula::schema_type> {};
template <>
struct schema_of_formula<any_formula> : std::type_identity<void> {};

template <class Schema>
concept has_builtin_metrics = requires { Schema::metric_keys; };

/// `Type`, but not looked into until `Trigger` is known.
template <class Type, class Trigger>
using deferred = std::conditional_t<std::is_void_v<Trigger>, void, Type>;

/// A template, so that only those who use keys need the catalogue, and with it the parser.
template <class Catalog>
const definitions* builtin_definitions() {
  static_assert(
      requires { sizeof(Catalog); }, "wavemeter: include <wavemeter/catalog/catalog.hpp> for metric keys");
  return &model_of(Catalog::builtin());
}

}  // namespace detail

/// A typed expression, a `formula` literal, a `typed_formula`, or what `runtime` returns.
template <class Formula>
concept formula_like =
    expression<Formula> || std::same_as<Formula, any_formula> || requires(const Formula& f) {
      { f.untyped() } -> std::convertible_to<any_formula>;
    };

/// Drops a formula's type.
template <formula_like Formula>
any_formula to_formula(const Formula& formula) {
  if constexpr (expression<Formula>) {
    detail::postfix code;
    lower(formula, code);
    return any_formula{std::move(code)};
  } else if constexpr (std::same_as<Formula, any_formula>) {
    return formula;
  } else {
    return formula.untyped();
  }
}

/// Any formula that suits `Schema`: the element type for lists of formulas.
template <counter_schema Schema>
class typed_formula {
 public:
  using schema_type = typename Schema::schema_type;

  template <formula_like Formula>
  typed_formula(const Formula& formula)  // NOLINT(google-explicit-constructor)
      : formula_{to_formula(formula)} {
    static_assert(detail::schemas_agree<schema_type, typename detail::schema_of_formula<Formula>::type>,
                  "wavemeter: the formula is for another arch or schema than the dispatches");
    if constexpr (may_have_keys<Formula>())
      builtin_ = detail::builtin_definitions<detail::deferred<catalog, Formula>>;
  }

  [[nodiscard]] const any_formula& untyped() const { return formula_; }

  /// The built-in catalogue, or null if the formula cannot refer to it.
  friend const detail::definitions* builtin_keys_of(const typed_formula& formula) {
    return formula.builtin_ != nullptr ? formula.builtin_() : nullptr;
  }

 private:
  template <class Formula>
  static constexpr bool may_have_keys() {
    if constexpr (expression<Formula>) {
      return Formula::has_key;
    } else {
      return detail::has_builtin_metrics<Schema>;
    }
  }

  any_formula formula_;
  const detail::definitions* (*builtin_)() = nullptr;
};

}  // namespace wavemeter
