#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace wavemeter {

/// What the tables of a report show, in text and in Markdown.
struct table_options {
  /// Columns of the metric tables, from 0 and not counting the id; none means all.
  std::vector<std::size_t> columns{};
  /// Adds each metric's description.
  bool descriptions = false;
  /// From 1, a kernel's bare name, to 5, all of it. By default a name is shortened as far as it takes to fit.
  std::optional<unsigned> kernel_detail{};
  /// How many kernels the roofline's table lists, and how many of the largest changes lead a comparison.
  /// 0 means all.
  std::size_t listed = 10;
  /// Whether the warnings come first. Turn it off if you show them elsewhere.
  bool warnings = true;
};

}  // namespace wavemeter
