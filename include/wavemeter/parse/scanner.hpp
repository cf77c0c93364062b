#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/parse/formula.hpp>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace wavemeter::detail {

/// Steps through the words, strings and signs between a metric file's formulas. It always rests on a token.
class scanner {
 public:
  explicit scanner(std::shared_ptr<const source_text> source)
      : source_{std::move(source)}, text_{source_->text} {
    advance(0);
  }

  [[nodiscard]] const std::shared_ptr<const source_text>& source() const { return source_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] bool at_end() const { return offset_ == text_.size(); }
  [[nodiscard]] bool at(char sign) const { return !at_end() && text_[offset_] == sign; }

  /// The letters, digits and dots that come next.
  [[nodiscard]] std::string_view next_word() const { return word_; }

  [[nodiscard]] error expected(std::string_view what) const {
    const std::string found = next_word().empty() ? "" : concat(", not '", next_word().substr(0, 60), '\'');
    return source_->error_at(offset_, concat("expected ", what, at_end() ? ", but the file ends" : found));
  }

  bool accept(char sign) { return at(sign) && advance(1); }
  bool accept(std::string_view keyword) { return word_ == keyword && advance(keyword.size()); }

  void expect(char sign) {
    if (!accept(sign)) throw expected(concat('\'', sign, '\''));
  }

  std::string_view word(std::string_view what) {
    const std::string_view found = next_word();
    if (found.empty()) throw expected(what);
    advance(found.size());
    return found;
  }

  unsigned number(std::string_view what, unsigned largest) {
    const auto value = parse_count(next_word());
    if (!value || *value > largest) throw expected(concat(what, " from 0 to ", largest));
    advance(next_word().size());
    return static_cast<unsigned>(*value);
  }

  /// The text between two signs on one line. A backslash keeps the character after it.
  std::string enclosed(char open, char close, std::string_view what) {
    if (!at(open)) throw expected(what);
    std::string_view plain = text_.substr(offset_ + 1);
    for (const char end : {close, '\n', '\\'}) plain = plain.substr(0, plain.find(end));
    std::string content{plain};
    for (std::size_t i = offset_ + 1 + plain.size(); i < text_.size() && text_[i] != '\n'; ++i) {
      if (text_[i] == close) {
        advance(i + 1 - offset_);
        return content;
      }
      if (text_[i] == '\\' && i + 1 < text_.size() && text_[i + 1] != '\n') ++i;
      content += text_[i];
    }
    throw source_->error_at(offset_, concat("this ", open, " is not closed on its line"));
  }

  std::string quoted(std::string_view what) {
    if (!at('"')) throw expected(concat(what, " in straight double quotes"));
    return enclosed('"', '"', what);
  }

  postfix formula() {
    postfix parsed = parse_leading_formula(source_, offset_);
    advance(parsed.end - offset_);
    return parsed;
  }

 private:
  bool advance(std::size_t bytes) {
    static constexpr auto is_word_part = [] {
      std::array<bool, 256> table{};
      for (char c = 0; c < '~'; ++c) table.at(static_cast<unsigned char>(c)) = is_name_part(c) || c == '.';
      return table;
    }();
    const std::string_view text = text_;
    std::size_t end = offset_ + bytes;
    while (end < text.size() && (is_space(text[end]) || text[end] == '#'))
      end = text[end] == '#' ? std::min(text.find('\n', end), text.size()) : end + 1;
    offset_ = end;
    while (end < text.size() && is_word_part[static_cast<unsigned char>(text[end])]) ++end;
    word_ = text_.substr(offset_, end - offset_);
    return true;
  }

  std::shared_ptr<const source_text> source_;
  std::string_view text_;
  std::size_t offset_ = 0;
  std::string_view word_;
};

}  // namespace wavemeter::detail
