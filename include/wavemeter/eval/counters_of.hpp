#pragma once

#include <wavemeter/core/units.hpp>
#include <wavemeter/eval/compile/inputs.hpp>
#include <wavemeter/expr/typed_formula.hpp>

#include <string>
#include <vector>

namespace wavemeter {

/// The counters that a formula needs on `Schema`, through any built-in metrics in it, in order of first use.
template <counter_schema Schema>
std::vector<std::string> counters_of(const typed_formula<Schema>& formula,
                                     normalization per = normalization::per_kernel) {
  detail::template_definitions spare;
  return detail::inputs_of(code_of(formula.untyped()), builtin_keys_of(formula, spare), &Schema::info, per)
      .counters;
}

/// The same for a formula that knows its schema.
template <formula_like Formula, counter_schema Schema = typename Formula::schema_type>
std::vector<std::string> counters_of(const Formula& formula, normalization per = normalization::per_kernel) {
  return counters_of<Schema>(typed_formula<Schema>{formula}, per);
}

}  // namespace wavemeter
