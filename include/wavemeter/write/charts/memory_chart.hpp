#pragma once

// The boxes and links of configs/charts.txt, placed for the terminal and SVG alike.

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/schema/chart_facts.hpp>
#include <wavemeter/write/text_style.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// A labelled value.
struct chart_entry {
  std::string_view label;
  std::string_view key;
  std::optional<std::string> value{};
  /// Its place in its part's grid.
  std::size_t lane = 0;
  std::size_t line = 0;
};

/// A box, or, without a title, a link down to the next box. Its place is in lanes across and lines down.
struct chart_part {
  std::string_view title;
  /// Parts of one level stand side by side.
  std::size_t level;
  std::size_t lane;
  std::size_t lanes;
  std::vector<chart_entry> entries;
  std::size_t top = 0;
  std::size_t lines = 0;
};

inline constexpr std::size_t chart_lanes = 4;

const chart_facts& memory_chart_of(const report& found);

/// The parts, placed and filled from a table of the style `memory_chart`, top to bottom.
std::vector<chart_part> memory_chart_parts(const report& found, const report_table& table, std::size_t group);

/// Whether a diagram shows the table well: it has a place for every row, and most of its places have values.
bool suits_memory_chart(const report& found, const report_table& table);

/// What the numbers are.
std::string memory_chart_caption(const report& found);

/// The notes on its values, each once and after the names of its rows.
std::vector<std::string> memory_chart_notes(const report_table& table, std::size_t group);

/// The diagram for a terminal of 80 columns or more.
std::string draw_memory_chart(const report& found, const report_table& table, const text_style& style);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/charts/memory_chart.ipp>
#endif
