#pragma once

#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/text_table.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// A grid of characters, each one column wide, to draw on. What falls outside is dropped.
class canvas {
 public:
  canvas(std::size_t width, std::size_t height) : width_{width}, cells_(width * height, text_cell{" "}) {}

  void put(std::size_t x, std::size_t y, std::string_view text, tone look = tone::plain) {
    for (; !text.empty() && x < width_ && y * width_ < cells_.size(); ++x) {
      const std::size_t bytes = first_character(text).bytes;
      cells_[y * width_ + x] = {std::string{text.substr(0, bytes)}, look};
      text.remove_prefix(bytes);
    }
  }

  /// The text ends just before column `end`.
  void put_before(std::size_t end, std::size_t y, std::string_view text, tone look = tone::plain) {
    const std::size_t length = display_width(text);
    put(end > length ? end - length : 0, y, text, look);
  }

  [[nodiscard]] std::string render(const text_style& style) const {
    std::string out;
    for (std::size_t first = 0; first < cells_.size(); first += width_) {
      std::size_t end = first + width_;
      while (end > first && cells_[end - 1].text == " ") --end;
      for (std::size_t at = first; at < end;) {
        const tone look = cells_[at].look;
        std::string run;
        for (; at < end && cells_[at].look == look; ++at) run += cells_[at].text;
        out += painted(run, look, style);
      }
      out += '\n';
    }
    return out;
  }

 private:
  std::size_t width_;
  std::vector<text_cell> cells_;
};

}  // namespace wavemeter::detail
