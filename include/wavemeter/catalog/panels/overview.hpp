#pragma once

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/data/selection.hpp>

// The tables that describe a run rather than hold its metrics.

#include <cstddef>
#include <string>
#include <string_view>

namespace wavemeter::detail {

/// A time, which is missing for want of usable timestamps if it is NaN.
result timed(double value);

/// Adds a row without keys, whose id ends in `number`.
void add_overview_row(report_table& table, std::size_t number, std::string name, std::string_view unit = {});

void fill_dispatch_list(report_table& table, const selection& dispatches, const analyze_options& options);
void fill_system_table(report_table& table, const system_info& system);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/panels/overview.ipp>
#endif
