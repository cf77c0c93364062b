#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/catalog/roofline_model.hpp>

#include <cstddef>
#include <string>

namespace wavemeter {

/// The roofline as an SVG image; empty when its ceilings are unknown.
std::string roofline_svg(const roofline_model& model);

/// One group's memory chart as an SVG image; empty when the report does not hold that panel.
std::string memory_chart_svg(const report& found, std::size_t group = 0);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/charts/svg.ipp>
#endif
