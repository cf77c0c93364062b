#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/expr/any_formula.hpp>

#include <span>
#include <string>
#include <vector>

namespace wavemeter {

class catalog;

/// How formulas are evaluated.
struct evaluate_options {
  normalization per = normalization::per_kernel;
  /// How a per-dispatch formula becomes one number.
  averaging average = averaging::pooled;
  /// Where keys are looked up. Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  execution run{};
};

/// The values of several formulas, in their order.
struct evaluation {
  std::vector<result> values{};
  std::vector<std::string> warnings{};
};

/// Evaluates the formulas together, in one reading of the profile. An unknown name is an error.
evaluation evaluate_all(std::span<const any_formula> formulas, const selection& dispatches,
                        const evaluate_options& options = {});

/// The formula's value over the dispatches, or why it has none. A per-dispatch formula is averaged.
result evaluate(const any_formula& formula, const selection& dispatches,
                const evaluate_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/evaluate.ipp>
#endif
