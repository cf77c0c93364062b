#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/text_table.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

namespace wavemeter {
namespace detail {

/// Combining marks take no column; East Asian scripts and emoji take two.
constexpr std::size_t columns_of(char32_t code) {
  if (code < 0x300) return 1;
  const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
  if (within(0x300, 0x36F) || within(0x200B, 0x200F) || within(0xFE00, 0xFE0F)) return 0;
  const bool wide = within(0x1100, 0x115F) || within(0x2E80, 0xA4CF) || within(0xAC00, 0xD7A3) ||
                    within(0xF900, 0xFAFF) || within(0xFF00, 0xFF60) || within(0x1F300, 0x1FAFF) ||
                    within(0x20000, 0x3FFFD);
  return wide ? 2 : 1;
}

WAVEMETER_INLINE std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const character next = first_character(text);
    width += columns_of(next.code);
    text.remove_prefix(next.bytes);
  }
  return width;
}

/// The longest start of `text` that fits in `width` columns.
inline std::string_view fitting_start(std::string_view text, std::size_t width) {
  std::size_t bytes = 0;
  while (bytes < text.size()) {
    const character next = first_character(text.substr(bytes));
    if (columns_of(next.code) > width) break;
    width -= columns_of(next.code);
    bytes += next.bytes;
  }
  return text.substr(0, bytes);
}

WAVEMETER_INLINE std::vector<std::string> wrap_text(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  do {
    std::string_view line = fitting_start(text, std::max<std::size_t>(width, 2));
    std::size_t space = text.rfind(' ', line.size());
    // A unit or a key breaks best after its slash or dot. npos + 1 is 0.
    if (space == std::string_view::npos) space = line.find_last_of("/._:<(") + 1;
    if (line.size() < text.size() && space != std::string_view::npos && space > 0)
      line = text.substr(0, space);
    lines.emplace_back(line);
    text.remove_prefix(line.size());
    while (text.starts_with(' ')) text.remove_prefix(1);
  } while (!text.empty());
  return lines;
}

WAVEMETER_INLINE std::string repeated(std::string_view text, std::size_t times) {
  std::string out;
  while (times-- > 0) out += text;
  return out;
}

/// A column's width, while the table is narrowed.
struct column_width {
  /// Of its title and its cells.
  std::vector<std::size_t> lengths;
  std::size_t width;
  std::size_t least;
  /// About how many lines it would add to take one from the width.
  double cost = 0;

  void set(std::size_t wanted) {
    width = std::max(wanted, least);
    std::size_t overflowing = 0;
    for (const std::size_t length : lengths) overflowing += length >= width ? length : 0;
    cost = width == least ? std::numeric_limits<double>::infinity()
                          : static_cast<double>(overflowing) / static_cast<double>(width * width);
  }
};

}  // namespace detail

WAVEMETER_INLINE std::string painted(std::string_view text, tone look, const text_style& style) {
  if (!style.color || look == tone::plain || text.empty()) return std::string{text};
  constexpr std::array<std::string_view, 6> codes{"", "1", "2", "36", "33", "32"};
  return detail::concat("\x1b[", codes.at(static_cast<std::size_t>(look)), 'm', text, "\x1b[0m");
}

WAVEMETER_INLINE std::string cut_to(std::string_view text, std::size_t width) {
  if (detail::fitting_start(text, width).size() == text.size()) return std::string{text};
  return width == 0 ? std::string{} : detail::concat(detail::fitting_start(text, width - 1), "…");
}

WAVEMETER_INLINE std::string paragraph(std::string_view text, std::size_t width, std::size_t indent) {
  std::string out;
  for (const std::string& line : detail::wrap_text(terminal_safe(text), width - std::min(width, indent)))
    out.append(indent, ' ').append(line).append(1, '\n');
  return out;
}

WAVEMETER_INLINE text_table::text_table(std::vector<text_column> columns) : columns_{std::move(columns)} {
  for (text_column& column : columns_) column.title = terminal_safe(column.title);
}

WAVEMETER_INLINE void text_table::add_row(std::vector<text_cell> cells) {
  cells.resize(columns_.size());
  for (text_cell& cell : cells) cell.text = terminal_safe(cell.text);
  rows_.push_back(std::move(cells));
}

WAVEMETER_INLINE std::vector<std::size_t> text_table::widths_within(std::size_t total) const {
  constexpr std::size_t readable = 10;
  std::vector<detail::column_width> sizes;
  std::size_t used = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    std::vector<std::size_t> lengths{0};
    for (const auto& row : rows_) lengths.push_back(detail::display_width(row[i].text));
    const std::size_t content = *std::max_element(lengths.begin(), lengths.end());
    std::size_t least = columns_[i].fit >= column_fit::wrap ? std::min(content, readable) : content;
    for (const auto word : detail::split(columns_[i].title, ' '))
      least = std::max(least, detail::display_width(word));
    lengths.front() = detail::display_width(columns_[i].title);
    const std::size_t wanted = std::min(total, std::max(content, lengths.front()));
    sizes.push_back({std::move(lengths), wanted, least});
    sizes.back().set(wanted);
    used += sizes.back().width + (i == 0 ? 0 : detail::column_gap.size());
  }
  for (; used > total; --used) {
    detail::column_width& cheapest = *std::min_element(
        sizes.begin(), sizes.end(), [](const auto& a, const auto& b) { return a.cost < b.cost; });
    if (cheapest.width == cheapest.least) break;
    cheapest.set(cheapest.width - 1);
  }
  std::vector<std::size_t> widths;
  widths.reserve(sizes.size());
  for (const detail::column_width& size : sizes) widths.push_back(size.width);
  return widths;
}

WAVEMETER_INLINE void text_table::render_row(std::string& out, const std::vector<text_cell>& cells,
                                             const std::vector<std::size_t>& widths, std::string_view gap,
                                             const text_style& style) const {
  std::vector<std::vector<std::string>> lines;
  std::size_t height = 1;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const bool cut = columns_[i].fit == column_fit::cut;
    lines.push_back(cut ? std::vector{cut_to(cells[i].text, widths[i])}
                        : detail::wrap_text(cells[i].text, widths[i]));
    height = std::max(height, lines.back().size());
  }
  for (std::size_t line = 0; line < height; ++line) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string_view text = line < lines[i].size() ? lines[i][line] : std::string_view{};
      const std::size_t padding = widths[i] - std::min(widths[i], detail::display_width(text));
      const bool right = columns_[i].fit == column_fit::right;
      out.append(right ? padding : 0, ' ').append(painted(text, cells[i].look, style));
      out.append(right ? 0 : padding, ' ').append(gap);
    }
    while (out.ends_with(' ')) out.pop_back();
    out += '\n';
  }
}

WAVEMETER_INLINE std::string text_table::render(const text_style& style) const {
  const std::vector<std::size_t> widths = widths_within(style.width);
  // Where the numbers leave no other way, the columns move closer.
  const std::size_t used =
      std::accumulate(widths.begin(), widths.end(), widths.size() * detail::column_gap.size());
  const std::string_view gap = used > style.width + detail::column_gap.size() ? " " : detail::column_gap;
  std::string out;
  if (std::any_of(columns_.begin(), columns_.end(), [](const auto& each) { return !each.title.empty(); })) {
    std::vector<text_cell> titles;
    std::vector<text_cell> rules;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      titles.emplace_back(columns_[i].title, tone::strong);
      rules.emplace_back(detail::repeated("─", widths[i]), tone::faint);
    }
    render_row(out, titles, widths, gap, style);
    render_row(out, rules, widths, gap, style);
  }
  for (const auto& row : rows_) render_row(out, row, widths, gap, style);
  return out;
}

}  // namespace wavemeter
