#pragma once

// The shape of configs/charts.txt.

#include <cstddef>
#include <span>
#include <string_view>

namespace wavemeter::detail {

struct chart_value_facts {
  std::string_view label;
  std::string_view key;
};

/// A box, or, without a title, a link down to the next box.
struct chart_part_facts {
  std::string_view title;
  /// Parts of one level stand side by side.
  std::size_t level;
  std::size_t lane;
  std::size_t lanes;
  std::span<const chart_value_facts> values;
  /// Their keys are those of figures in the advice's sheets.
  std::span<const chart_value_facts> loads;
};

struct chart_facts {
  std::string_view family;
  /// May hold `$denom`.
  std::string_view caption;
  /// From top to bottom.
  std::span<const chart_part_facts> parts;
  /// The ids of the tables that count instructions by kind.
  std::span<const std::string_view> mix_tables;
};

}  // namespace wavemeter::detail
