#pragma once

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/data/selection.hpp>

namespace wavemeter {

/// Evaluates panels over the dispatches. A cell that cannot be computed says why and stops no other.
report analyze(const selection& dispatches, const analyze_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/analyze.ipp>
#endif
