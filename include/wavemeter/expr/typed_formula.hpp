#pragma once

#include <wavemeter/expr/any_formula.hpp>
#include <wavemeter/expr/expression.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/expr/templates/definitions.hpp>

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

// Lowers typed expressions to the code that the parser makes of text.

namespace wavemeter {

class catalog;

namespace detail {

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

template <class Schema, fixed_string Key>
void lower(metric_tag<Schema, Key> leaf, postfix& out) {
  out.push_name(Key.view(), leaf.instance);
}

template <class Schema, fixed_string Name, class Formula>
void lower(variable_tag<Schema, Name, Formula> /*leaf*/, postfix& out) {
  out.push_variable(Name.view().substr(1));
}

template <fixed_string Unit, class Inner>
void lower(const unit_tag<Unit, Inner>& labelled, postfix& out) {
  lower(labelled.inner, out);
  out.code.back().unit = Unit.view();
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

/// Adds the definitions of the keys that it meets.
struct key_definer {
  template_definitions* keys;

  void operator()(const auto& /*node*/) const {}

  template <class Schema, fixed_string Key>
  void operator()(const metric_tag<Schema, Key>& /*metric*/) const {
    using defined = builtin<Key>;
    if (keys->find(Key.view()) != nullptr) return;
    template_definitions::entry& added = keys->entries.emplace_back();
    added.key = Key.view();
    added.traits = {.known = true,
                    .is_metric = defined::is_metric,
                    .per_channel = defined::per_channel,
                    .unit = defined::unit};
    lower(defined::template on<Schema>(each_channel), added.formula);
    defined::template cautions<Schema>(
        [&](const char* text, bool is_warning) { added.cautions.push_back({text, is_warning}); });
  }
};

}  // namespace typed

/// The schema that a formula is tied to, or void.
template <class Formula>
struct schema_of_formula : std::type_identity<typename Formula::schema_type> {};
template <>
struct schema_of_formula<any_formula> : std::type_identity<void> {};

/// `Type`, but not looked into until `Trigger` is known.
template <class Type, class Trigger>
using deferred = std::conditional_t<std::is_void_v<Trigger>, void, Type>;

// These are templates, so that only those who need the catalogue include it, and with it the parser.

template <class Catalog>
const definitions* keys_of_text(template_definitions& /*spare*/) {
  static_assert(
      requires { sizeof(Catalog); },
      "wavemeter: include <wavemeter/catalog/catalog.hpp> for text with an arch");
  return &model_of(Catalog::builtin());
}

/// The catalogue also has the stand-ins, and the formulas of earlier releases. Where only some files of a
/// program include it, the linker takes either version, and both give the same values.
template <class Catalog, class Expression>
const definitions* keys_of_expression(template_definitions& spare) {
  if constexpr (requires { sizeof(Catalog); }) {
    return &model_of(Catalog::builtin());
  } else {
    typed::key_definer definer{&spare};
    typed::walk(Expression{}, definer);
    return &spare;
  }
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
    using maybe_included = detail::deferred<catalog, Formula>;
    if constexpr (expression<Formula>) {
      if constexpr (Formula::has_key) find_keys_ = detail::keys_of_expression<maybe_included, Formula>;
    } else if constexpr (detail::has_builtin_metrics<Schema>) {
      find_keys_ = detail::keys_of_text<maybe_included>;
    }
  }

  [[nodiscard]] const any_formula& untyped() const WAVEMETER_LIFETIME_BOUND { return formula_; }

  /// The built-in catalogue, or `spare` with the formula's keys added to it; null if the formula can have
  /// none.
  friend const detail::definitions* builtin_keys_of(const typed_formula& formula,
                                                    detail::template_definitions& spare) {
    return formula.find_keys_ != nullptr ? formula.find_keys_(spare) : nullptr;
  }

 private:
  any_formula formula_;
  const detail::definitions* (*find_keys_)(detail::template_definitions&) = nullptr;
};

}  // namespace wavemeter
