#pragma once

// Tables and paragraphs for a terminal, as the library's own reports have them.

#include <wavemeter/core/config.hpp>
#include <wavemeter/write/text_style.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter {

/// What a piece of text means, and so its colour.
enum class tone { plain, strong, faint, accent, caution, good };

/// `text` in the tone's colour, if the style has colours.
std::string painted(std::string_view text, tone look, const text_style& style);

/// Text that is safe for a terminal, cut to `width` columns, with "…" where something is left out.
std::string cut_to(std::string_view text, std::size_t width);

/// Any text, made safe and wrapped to `width` columns. Each line is indented and ends in a newline.
std::string paragraph(std::string_view text, std::size_t width, std::size_t indent = 0);

/// How a column holds its text. The last two are flush left and give way when the table is too wide.
enum class column_fit { left, right, wrap, cut };

/// A column of a `text_table`.
struct text_column {
  std::string title{};
  column_fit fit = column_fit::left;
};

/// A cell of a `text_table`. Text converts to a plain one.
struct text_cell {
  // NOLINTBEGIN(google-explicit-constructor)
  text_cell(std::string content = {}, tone shade = tone::plain) : text{std::move(content)}, look{shade} {}
  text_cell(const char* content) : text{content} {}
  // NOLINTEND(google-explicit-constructor)

  std::string text;
  tone look = tone::plain;
};

/// Aligned columns under a ruled heading, which is left out if no column has a title. All the text is made
/// safe for a terminal.
class text_table {
 public:
  explicit text_table(std::vector<text_column> columns);

  /// Missing cells are empty.
  void add_row(std::vector<text_cell> cells);
  /// Whether it has no rows.
  [[nodiscard]] bool empty() const { return rows_.empty(); }
  /// Its lines, within the style's width as far as the columns give way.
  [[nodiscard]] std::string render(const text_style& style = {}) const;

 private:
  [[nodiscard]] std::vector<std::size_t> widths_within(std::size_t total) const;
  void render_row(std::string& out, const std::vector<text_cell>& cells,
                  const std::vector<std::size_t>& widths, std::string_view gap,
                  const text_style& style) const;

  std::vector<text_column> columns_;
  std::vector<std::vector<text_cell>> rows_;
};

namespace detail {

/// The columns that terminal-safe text takes.
std::size_t display_width(std::string_view text);
/// Terminal-safe text in lines of at most `width` columns, broken at spaces where there are any.
std::vector<std::string> wrap_text(std::string_view text, std::size_t width);
std::string repeated(std::string_view text, std::size_t times);

/// Between two columns.
inline constexpr std::string_view column_gap = "  ";

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/terminal/text_table.ipp>
#endif
