#pragma once

#include <wavemeter/core/files.hpp>
#include <wavemeter/write/text_table.hpp>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// A table whose cells are ready to show.
struct sheet {
  std::vector<text_column> columns{};
  std::vector<std::vector<text_cell>> rows{};
};

/// Headings, paragraphs and tables, as terminal text or as Markdown. It escapes what it is given.
class document {
 public:
  enum class markup { text, markdown };

  /// With a sink, it hands on most of the text as it goes, and `take` gives the rest.
  document(markup kind, const text_style& style, const text_sink* sink = nullptr);

  [[nodiscard]] const text_style& style() const { return style_; }
  [[nodiscard]] bool is_markdown() const { return kind_ == markup::markdown; }

  /// Level 1 is the title, 2 a section and 3 a table's.
  void heading(unsigned level, std::string_view text);
  void prose(std::string_view text, tone look = tone::plain);
  void table(const sheet& cells);
  /// Lines that are drawn with characters. They hold no text from a profile.
  void figure(std::string_view lines);
  /// Indents what follows, in text.
  void indent(std::size_t columns) { indent_ = columns; }

  [[nodiscard]] std::string take() { return std::move(out_); }

 private:
  /// Blocks stand apart, but in text one follows a small heading at once, and a remark its table.
  void start_block(bool is_remark = false);
  void add_lines(std::string_view lines, tone look);
  void markdown_table(const sheet& cells);

  markup kind_;
  text_style style_;
  const text_sink* sink_;
  std::string out_;
  std::size_t indent_ = 0;
  bool after_heading_ = false;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/document/document.ipp>
#endif
