#pragma once

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>

namespace wavemeter {

WAVEMETER_INLINE report analyze(const selection& dispatches, const analyze_options& options) {
  return detail::analyze_into(dispatches, options, nullptr);
}

}  // namespace wavemeter
