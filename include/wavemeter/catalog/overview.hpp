#pragma once

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/data/selection.hpp>

// The tables that describe a run rather than hold its metrics.

namespace wavemeter::detail {

/// The kernels by total time. A row's id ends in the kernel's rank in the whole profile, which `-k` takes.
void fill_top_kernels(report_table& table, const selection& dispatches, const analyze_options& options);
void fill_dispatch_list(report_table& table, const selection& dispatches, const analyze_options& options);
void fill_system_table(report_table& table, const system_info& system);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/overview.ipp>
#endif
