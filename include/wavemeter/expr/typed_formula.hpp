#pragma once

#include <wavemeter/expr/any_formula.hpp>
#include <wavemeter/expr/expression.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/expr/templates/definitions.hpp>
#include <wavemeter/expr/templates/steps.hpp>

#include <concepts>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// Lowers typed expressions to the code that the parser makes of text.

namespace wavemeter {

class catalog;

namespace detail {

namespace typed {

static_assert(whole_counter == no_subscript);

inline postfix lowered(std::span<const step> formula) {
  postfix out;
  for (const step& at : formula) {
    if (at.code == op::name) {
      out.push_name(at.as_sum ? std::string{at.name}.append(sum_suffix) : at.name, at.instance);
    } else if (at.code == op::variable) {
      out.push_variable(at.name);
    } else if (at.code == op::number) {
      out.push_number(at.number);
    } else {
      out.push(at.code);
    }
    if (!at.unit.empty()) out.code.back().unit = at.unit;
  }
  return out;
}

/// Adds the definitions of the formula's keys, and of theirs.
inline void define_keys(std::span<const step> formula, template_definitions& keys) {
  for (const step& at : formula) {
    if (!at.is_defined() || keys.find(at.name) != nullptr) continue;
    const key_facts& facts = *at.defined;
    if (at.code == op::name) {
      template_definitions::entry& added = keys.entries.emplace_back();
      added.key = at.name;
      added.formula = lowered(facts.formula);
      added.traits = {
          .known = true, .is_metric = facts.is_metric, .per_channel = facts.per_channel, .unit = facts.unit};
      for (const caution_text& said : std::span{facts.cautions}.first(facts.caution_count))
        added.cautions.push_back({said.text, said.is_warning});
    }
    define_keys(facts.formula, keys);
  }
}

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
const definitions* keys_of_text(std::span<const typed::step> /*formula*/, template_definitions& /*spare*/) {
  static_assert(
      requires { sizeof(Catalog); },
      "wavemeter: include <wavemeter/catalog/catalog.hpp> for text with an arch");
  return &model_of(Catalog::builtin());
}

/// The catalogue also has the stand-ins, and the formulas of earlier releases. Where only some files of a
/// program include it, the linker takes either version, and both give the same values.
template <class Catalog>
const definitions* keys_of_expression([[maybe_unused]] std::span<const typed::step> formula,
                                      [[maybe_unused]] template_definitions& spare) {
  if constexpr (requires { sizeof(Catalog); }) {
    return &model_of(Catalog::builtin());
  } else {
    typed::define_keys(formula, spare);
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
    return any_formula{detail::typed::lowered(detail::typed::steps_of(formula))};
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
      if constexpr (Formula::has_key) {
        const auto steps = detail::typed::steps_of(formula);
        steps_.assign(steps.begin(), steps.end());
        find_keys_ = detail::keys_of_expression<maybe_included>;
      }
    } else if constexpr (detail::has_builtin_metrics<Schema>) {
      find_keys_ = detail::keys_of_text<maybe_included>;
    }
  }

  [[nodiscard]] const any_formula& untyped() const WAVEMETER_LIFETIME_BOUND { return formula_; }

  /// The built-in catalogue, or `spare` with the formula's keys added to it; null if the formula can have
  /// none.
  friend const detail::definitions* builtin_keys_of(const typed_formula& formula,
                                                    detail::template_definitions& spare) {
    return formula.find_keys_ != nullptr ? formula.find_keys_(formula.steps_, spare) : nullptr;
  }

 private:
  any_formula formula_;
  /// Of an expression with keys.
  std::vector<detail::typed::step> steps_;
  const detail::definitions* (*find_keys_)(std::span<const detail::typed::step>,
                                           detail::template_definitions&) = nullptr;
};

}  // namespace wavemeter
