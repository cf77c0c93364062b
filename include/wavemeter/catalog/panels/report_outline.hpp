#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace wavemeter::detail {

/// Where a program's outputs go in a report. The first of them are the metric cells, in the report's order.
struct report_outline {
  /// A cell of an AMD panel file that joins text and numbers.
  struct text_cell {
    std::size_t table;
    std::size_t row;
    std::size_t column;
    /// Text, or the index of an output.
    std::vector<std::variant<std::string, std::size_t>> parts;
  };

  /// Its metric cells have no values, and the tables that do not hold metrics have no rows.
  report blank{};
  std::vector<text_cell> text_cells{};
  /// From this output on, there is a spread for each cell in a column of averages.
  std::optional<std::size_t> first_spread{};

  /// Takes the blank report, with room for the values of these groups, or of so many.
  [[nodiscard]] report take_blank(std::vector<report_group> groups,
                                  std::optional<std::size_t> held = std::nullopt);

  /// Moves one group's values into that report. Threads may fill different groups at the same time.
  void fill(report& into, std::size_t group, std::vector<result>& values) const;
};

/// Marks those of a group's cells that cannot be true, as `report_outline::fill` does.
void add_range_notes(const report& shown_in, std::span<result> values);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/panels/report_outline.ipp>
#endif
