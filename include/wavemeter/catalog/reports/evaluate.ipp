#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/eval/compile/program_builder.hpp>
#include <wavemeter/eval/run/engine.hpp>
#include <wavemeter/eval/run/run_warnings.hpp>

#include <utility>

namespace wavemeter {

WAVEMETER_INLINE evaluation evaluate_all(std::span<const any_formula> formulas, const selection& dispatches,
                                         const evaluate_options& options) {
  const detail::table& data = table_of(dispatches.profile());
  detail::program_builder builder = detail::with_formulas(
      formulas, detail::names_in(data, detail::model_or_builtin(options.metrics), options));
  builder.add_doubts();
  const detail::program code = std::move(builder).finish();
  detail::outcome found = detail::run_program(code, data, rows_of(dispatches), options.run);
  detail::run_warnings warnings{code};
  warnings.add(found);
  evaluation out{.values = std::move(found.values)};
  warnings.append_to(out.warnings);
  return out;
}

WAVEMETER_INLINE result evaluate(const any_formula& formula, const selection& dispatches,
                                 const evaluate_options& options) {
  return std::move(evaluate_all({&formula, 1}, dispatches, options).values.front());
}

}  // namespace wavemeter
