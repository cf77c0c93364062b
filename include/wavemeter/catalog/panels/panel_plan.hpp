#pragma once

#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/catalog/panels/report_outline.hpp>
#include <wavemeter/eval/compile/program_builder.hpp>

#include <span>
#include <string>

namespace wavemeter::detail {

/// Asks `code`, which has no outputs yet, for the metric cells of the tables that `blocks` select.
report_outline plan_panels(program_builder& code, const catalog_model& model,
                           std::span<const std::string> blocks, time_unit time, bool with_spreads = false);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/panels/panel_plan.ipp>
#endif
