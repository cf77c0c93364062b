#pragma once

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/expr/functions.hpp>
#include <wavemeter/expr/typed_formula.hpp>
#include <wavemeter/parse/literal.hpp>
#include <wavemeter/views/dispatch_range.hpp>

#include <concepts>
#include <type_traits>
#include <vector>

// `evaluate` and `analyze` for typed formulas, typed profiles and ranges of dispatches.

namespace wavemeter {

/// The formula's value over a range of dispatches, or why it has none. A per-dispatch formula is averaged.
template <formula_like Formula, dispatch_range Range>
result evaluate(const Formula& formula, Range&& dispatches, const evaluate_options& options = {}) {
  return evaluate(typed_formula<detail::schema_of_range<Range>>{formula}.untyped(), select(dispatches),
                  options);
}

/// The same over a whole profile.
template <formula_like Formula, class Schema>
result evaluate(const Formula& formula, const profile<Schema>& whole, const evaluate_options& options = {}) {
  return evaluate(typed_formula<Schema>{formula}.untyped(), selection{whole}, options);
}

/// The same over an untyped profile or selection, whose arch is checked when it runs.
template <formula_like Formula>
  requires(!std::same_as<Formula, any_formula>)
result evaluate(const Formula& formula, const selection& dispatches, const evaluate_options& options = {}) {
  if constexpr (!std::is_void_v<typename Formula::schema_type>) {
    detail::require_schema(dispatches.profile(), Formula::schema_type::info);
  }
  return evaluate(to_formula(formula), dispatches, options);
}

/// Evaluates the formulas together, in one reading of the profile.
template <dispatch_range Range>
evaluation evaluate_all(const std::vector<typed_formula<detail::schema_of_range<Range>>>& formulas,
                        Range&& dispatches, const evaluate_options& options = {}) {
  std::vector<any_formula> untyped;
  untyped.reserve(formulas.size());
  for (const auto& formula : formulas) untyped.push_back(formula.untyped());
  return evaluate_all(untyped, select(dispatches), options);
}

/// Evaluates panels over a range of dispatches.
template <dispatch_range Range>
report analyze(Range&& dispatches, const analyze_options& options = {}) {
  return analyze(select(dispatches), options);
}

/// A summary of a range of dispatches, for panels.
template <dispatch_range Range>
summary summarize(Range&& dispatches, const analyze_options& options = {}) {
  return summarize(select(dispatches), options);
}

}  // namespace wavemeter
