#pragma once

// How both log programs print.

#include <command_line/command.hpp>

#include <wavemeter/core/result.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/text_table.hpp>

#include <algorithm>
#include <array>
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
    constexpr std::array<std::string_view, 2> format_names{"text", "csv"};
    return {
        {"--format", "FORMAT", "Text, the default, is rounded; CSV is not.", cli::one_of(as, format_names)},
        {"--top", "N", "List only the first N, or all for 0. By default, 20 in a text table and else all.",
         cli::into(top, 0, 1'000'000'000)}};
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
    return more == 0 ? "" : wavemeter::detail::concat("and ", more, " more; --top 0 lists all\n");
  }
};

/// The fields are ready to print: text has been through `csv_field`.
inline std::string csv_line(const std::vector<std::string>& fields) {
  return wavemeter::detail::join(fields, ",") + '\n';
}

inline std::string csv_number(double value) {
  return wavemeter::detail::is_missing(value) ? "" : wavemeter::detail::exact_number(value);
}

inline std::string text_number(double value, unsigned decimals) {
  return wavemeter::detail::is_missing(value) ? "n/a" : wavemeter::detail::grouped_number(value, decimals);
}

inline std::string heading(std::string_view title, const wavemeter::text_style& style) {
  return wavemeter::detail::painted(title, wavemeter::detail::tone::strong, style) + '\n';
}

/// Appends `word` unless it is there.
inline void add_distinct(std::vector<std::string>& words, std::string_view word) {
  if (std::find(words.begin(), words.end(), word) == words.end()) words.emplace_back(word);
}

}  // namespace logs
