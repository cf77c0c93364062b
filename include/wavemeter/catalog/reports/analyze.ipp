#pragma once

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter {

WAVEMETER_INLINE report analyze(const selection& dispatches, const analyze_options& options) {
  constexpr std::size_t most_advised = 5;
  detail::report_contents contents{.panels = true, .overview = true, .counters = true};
  if (detail::asks_for_advice(options.blocks))
    contents.advised_kernels = options.listed == 0 ? most_advised : std::min(options.listed, most_advised);
  detail::report_findings found = detail::run_report(dispatches, options, contents);
  if (contents.advised_kernels) found.tables.advised = std::move(found.advised);
  return std::move(found.tables);
}

}  // namespace wavemeter
