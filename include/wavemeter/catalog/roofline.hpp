#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/catalog/roofline_model.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/eval/summary.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

class catalog;

/// What a roofline shows.
struct roofline_options {
  /// The types whose compute ceilings are listed: FP4, FP6, FP8, FP16, BF16, FP32, FP64, I8, I32, I64. None
  /// means those that the kernels use. Integer operations count only when an integer type is named.
  std::vector<std::string> data_types{};
  averaging average = averaging::pooled;
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  execution run{};
};

/// A point per kernel for each memory level, under measured ceilings where the profile has them.
roofline_model roofline(const selection& dispatches, const roofline_options& options = {});

/// The same from a summary whose `blocks` had the roofline's panel, or were none. Options that name another
/// `average` or other `metrics` than it was gathered with are an error.
roofline_model roofline(const summary& gathered, const roofline_options& options = {});

/// What `roofline_options::data_types` may hold.
std::span<const std::string_view> roofline_data_types();

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/roofline.ipp>
#endif
