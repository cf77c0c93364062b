#pragma once

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/catalog/reports/summary_reader.hpp>

namespace wavemeter {

WAVEMETER_INLINE advice advise(const selection& dispatches, const advise_options& options) {
  const analyze_options how{.average = options.average, .metrics = options.metrics, .run = options.run};
  return detail::run_report(dispatches, how, {.advised_kernels = options.listed}).advised;
}

WAVEMETER_INLINE advice advise(const summary& gathered, const advise_options& options) {
  const detail::summary_reader reader{gathered};
  reader.require_options(options.average, options.metrics);
  return reader.advised(options.listed);
}

}  // namespace wavemeter
