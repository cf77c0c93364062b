#pragma once

#include <cstddef>

namespace wavemeter {

/// How text for people is laid out.
struct text_style {
  /// Columns that a line may take. Numbers are never cut, so a table of many may be wider.
  std::size_t width = 120;
  /// Whether to use ANSI colours.
  bool color = false;
  /// Digits after the point.
  unsigned decimals = 2;
};

}  // namespace wavemeter
