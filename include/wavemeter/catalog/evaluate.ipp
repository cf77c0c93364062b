#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/catalog/report_plan.hpp>
#include <wavemeter/eval/compiler.hpp>
#include <wavemeter/eval/engine.hpp>

#include <utility>

namespace wavemeter {

WAVEMETER_INLINE evaluation evaluate_all(std::span<const any_formula> formulas, const selection& dispatches,
                                         const evaluate_options& options) {
  const detail::table& data = table_of(dispatches.profile());
  detail::compiler compiler{{.columns = &data.columns(),
                             .system = &data.system(),
                             .schema = data.schema(),
                             .keys = &detail::model_or_builtin(options.metrics),
                             .per = options.per,
                             .average = options.average}};
  std::vector<detail::node_id> outputs;
  outputs.reserve(formulas.size());
  for (const any_formula& formula : formulas)
    outputs.push_back(compiler.average(compiler.compile(code_of(formula))));

  const detail::program code{std::move(compiler.nodes()), std::move(outputs)};
  detail::outcome found = detail::run_program(code, data.source(), rows_of(dispatches), options.run);
  evaluation out{.values = std::move(found.values)};
  if (found.clamped_more_than_noise) out.warnings.emplace_back(detail::clamp_warning);
  return out;
}

WAVEMETER_INLINE result evaluate(const any_formula& formula, const selection& dispatches,
                                 const evaluate_options& options) {
  return std::move(evaluate_all({&formula, 1}, dispatches, options).values.front());
}

}  // namespace wavemeter
