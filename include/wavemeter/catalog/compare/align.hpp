#pragma once

#include <wavemeter/catalog/report.hpp>

#include <span>
#include <vector>

namespace wavemeter::detail {

/// The reports with one set of tables, rows and groups: the first's, then whatever the others add.
std::vector<report> align(std::span<const report> runs);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/compare/align.ipp>
#endif
