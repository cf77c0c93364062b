#pragma once

#include <wavemeter/arch/generated/rooflines.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/catalog/reports/summary_reader.hpp>
#include <wavemeter/catalog/roofline.hpp>

#include <utility>

namespace wavemeter {

WAVEMETER_INLINE roofline_model roofline(const selection& dispatches, const roofline_options& options) {
  const analyze_options how{.average = options.average,
                            .roofline_types = options.data_types,
                            .metrics = options.metrics,
                            .run = options.run};
  return *detail::run_report(dispatches, how, {.roofline = true}).tables.roofline;
}

WAVEMETER_INLINE roofline_model roofline(const summary& gathered, const roofline_options& options) {
  detail::summary_reader reader{gathered};
  reader.require_options(options.average, options.metrics);
  return std::move(reader).roofline(options.data_types);
}

WAVEMETER_INLINE std::span<const std::string_view> roofline_data_types() {
  return detail::roofline_type_names;
}

}  // namespace wavemeter
