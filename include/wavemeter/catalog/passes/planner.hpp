#pragma once

#include <wavemeter/catalog/pass_plan.hpp>
#include <wavemeter/core/config.hpp>
#include <wavemeter/expr/any_formula.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <functional>
#include <span>
#include <string_view>

namespace wavemeter::detail {

/// Plans for `formulas` if there are any, else for `options.blocks`; `options.rocm` is not read.
/// `can_collect` is asked about the schema's names, accumulators as `X_ACCUM`, and about names outside the
/// schema as written. What only a lost metric needs is left out. A lost formula's key is its text, or
/// "formula N" from 1 if it has none. Without `single_channels`, `X[3]` cannot be had, whatever is said of
/// `X`.
pass_plan plan_within(const schema_info& schema, const plan_options& options,
                      std::span<const any_formula> formulas,
                      const std::function<bool(std::string_view counter)>& can_collect,
                      bool single_channels = true);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/passes/planner.ipp>
#endif
