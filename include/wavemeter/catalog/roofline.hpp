#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/catalog/roofline_model.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>

#include <array>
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

/// A point a kernel for each memory level, under measured ceilings where the profile has them.
roofline_model roofline(const selection& dispatches, const roofline_options& options = {});

namespace detail {

inline constexpr std::array<std::string_view, 10> roofline_data_types{"FP4",  "FP6",  "FP8", "FP16", "BF16",
                                                                      "FP32", "FP64", "I8",  "I32",  "I64"};

/// If the report has a table for it, works out the roofline and fills the table.
void add_roofline(report& into, const selection& dispatches, const roofline_options& options);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/roofline.ipp>
#endif
