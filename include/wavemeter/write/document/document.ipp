#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/data/pending_text.hpp>
#include <wavemeter/write/document/document.hpp>
#include <wavemeter/write/escape.hpp>

#include <algorithm>

namespace wavemeter::detail {

WAVEMETER_INLINE document::document(markup kind, const text_style& style, const text_sink* sink)
    : kind_{kind}, style_{style}, sink_{sink} {
  constexpr std::size_t narrowest = 40;
  style_.width = std::max(style_.width, narrowest);
  style_.color = style_.color && !is_markdown();
}

WAVEMETER_INLINE void document::start_block(bool is_remark) {
  pass_on(out_, sink_);
  if (!out_.empty() && (is_markdown() || !(after_heading_ || is_remark))) out_ += '\n';
  after_heading_ = false;
}

WAVEMETER_INLINE void document::add_lines(std::string_view lines, tone look) {
  if (lines.ends_with('\n')) lines.remove_suffix(1);
  for (const std::string_view line : split(lines, '\n'))
    out_.append(line.empty() ? 0 : indent_, ' ').append(painted(line, look, style_)).append(1, '\n');
}

WAVEMETER_INLINE void document::heading(unsigned level, std::string_view text) {
  after_heading_ = false;
  start_block();
  if (is_markdown()) {
    out_ += fmt::format("{} {}\n", std::string(level, '#'), markdown_escaped(text));
  } else if (level == 2) {
    const std::string title = fmt::format("━━ {} ", cut_to(terminal_safe(text), style_.width - 6));
    add_lines(title + repeated("━", style_.width - display_width(title)), tone::accent);
  } else {
    add_lines(paragraph(text, style_.width - indent_), tone::strong);
    after_heading_ = true;
  }
}

WAVEMETER_INLINE void document::prose(std::string_view text, tone look) {
  start_block(look == tone::faint);
  if (!is_markdown()) return add_lines(paragraph(text, style_.width - indent_), look);
  out_ += markdown_escaped(text) + '\n';
}

WAVEMETER_INLINE void document::table(const sheet& cells) {
  if (cells.rows.empty() || cells.columns.empty()) return;
  start_block();
  if (is_markdown()) return markdown_table(cells);
  text_table aligned{cells.columns};
  for (const auto& row : cells.rows) aligned.add_row(row);
  text_style narrower = style_;
  narrower.width -= indent_;
  add_lines(aligned.render(narrower), tone::plain);
}

WAVEMETER_INLINE void document::markdown_table(const sheet& cells) {
  std::string rule;
  for (const text_column& column : cells.columns) {
    out_ += fmt::format("| {} ", markdown_escaped(column.title));
    rule += column.fit == column_fit::right ? "|--:" : "|---";
  }
  out_ += fmt::format("|\n{}|\n", rule);
  for (const auto& row : cells.rows) {
    for (const text_cell& cell : row) out_ += fmt::format("| {} ", markdown_escaped(cell.text));
    out_ += "|\n";
  }
}

WAVEMETER_INLINE void document::figure(std::string_view lines) {
  start_block();
  out_ += is_markdown() ? fmt::format("```text\n{}```\n", lines) : std::string{lines};
}

}  // namespace wavemeter::detail
