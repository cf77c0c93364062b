#pragma once

#include <wavemeter/catalog/roofline_model.hpp>
#include <wavemeter/write/text_style.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

namespace wavemeter::detail {

/// A logarithmic axis between two powers of ten.
struct log_axis {
  int first = 0;
  int last = 1;

  /// From 0 to 1; what lies outside is put at the edge.
  [[nodiscard]] double position(double value) const {
    return std::clamp((std::log10(value) - first) / (last - first), 0.0, 1.0);
  }
  [[nodiscard]] double value_at(double position) const {
    return std::pow(10.0, first + position * (last - first));
  }
};

/// Axes that hold a roofline's points and ridges.
struct roofline_frame {
  log_axis intensity;
  log_axis performance;
  /// The highest compute and memory ceilings, where the others end.
  double top;
  double steepest;
};

/// Nothing when there is no compute ceiling or no memory ceiling to draw.
std::optional<roofline_frame> frame_for(const roofline_model& model);

/// Whether the point can stand on logarithmic axes.
inline bool is_plotted(const roofline_kernel& kernel, const roofline_point& point) {
  return kernel.performance.value_or(0) > 0 && point.intensity.value_or(0) > 0;
}

/// "HBM 1,638 GB/s (theoretical)".
std::string ceiling_label(const ceiling& limit, std::string_view unit);

/// What the marks in a terminal's plot stand for.
std::string roofline_legend(const roofline_model& model);

/// The plot for a terminal; empty when no kernel has a point.
std::string draw_roofline(const roofline_model& model, const text_style& style);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/charts/roofline_plot.ipp>
#endif
