#pragma once

#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/catalog/panels/report_outline.hpp>
#include <wavemeter/eval/compile/program_builder.hpp>

#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// The tables that `blocks` select for a profile with these names.
std::vector<placed_table> lay_out(const catalog_model& model, const compile_context& names,
                                  std::span<const std::string> blocks);

/// Asks `code`, which has no outputs yet, for the tables' metric cells. The outline still lacks the tables'
/// labels.
report_outline plan_panels(program_builder& code, const catalog_model& model,
                           std::span<const placed_table> tables, time_unit time, bool with_spreads = false);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/panels/panel_plan.ipp>
#endif
