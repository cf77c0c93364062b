#pragma once

// How both log programs print.

#include <command_line/command.hpp>

#include <wavemeter/core/numbers.hpp>
#include <wavemeter/write/text_table.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace logs {

enum class format { text, csv };

/// `--format` and `--top`.
struct output_flags {
  format as = format::text;
  std::optional<unsigned> top{};

  std::vector<cli::flag> flags() {
    static constexpr std::array<std::string_view, 2> format_names{"text", "csv"};
    return {
        {"--format", "FORMAT", "Text, the default, is rounded; CSV is not.", cli::one_of(as, format_names)},
        {"--top", "N", "List only the first N, or all for 0. By default, 20 in a text table and else all.",
         cli::count_into(top, 0, 1'000'000'000U)}};
  }

  template <class Row>
  [[nodiscard]] std::span<const Row> listed(const std::vector<Row>& rows) const {
    const std::size_t limit = top.value_or(as == format::text ? 20 : 0);
    return std::span{rows}.first(limit == 0 ? rows.size() : std::min(limit, rows.size()));
  }

  /// The line under a table that is cut short.
  template <class Row>
  [[nodiscard]] std::string remainder(const std::vector<Row>& rows) const {
    const std::size_t more = rows.size() - listed(rows).size();
    return more == 0 ? "" : fmt::format("and {} more; --top 0 lists all\n", more);
  }
};

/// The fields are ready to print: text has been through `csv_field`.
inline std::string csv_line(const std::vector<std::string>& fields) {
  return fmt::format("{}\n", fmt::join(fields, ","));
}

inline std::string csv_number(double value) {
  return std::isnan(value) ? "" : wavemeter::exact_number(value);
}

inline std::string text_number(double value, unsigned decimals) {
  return std::isnan(value) ? "n/a" : wavemeter::grouped_number(value, decimals);
}

inline std::string heading(std::string_view title, const wavemeter::text_style& style) {
  return wavemeter::painted(title, wavemeter::tone::strong, style) + '\n';
}

/// Appends `word` unless it is there.
inline void add_distinct(std::vector<std::string>& words, std::string_view word) {
  if (std::find(words.begin(), words.end(), word) == words.end()) words.emplace_back(word);
}

}  // namespace logs
