#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/data/pending_text.hpp>
#include <wavemeter/write/escape.hpp>

#include <concepts>
#include <string>
#include <string_view>
#include <utility>

namespace wavemeter::detail {

/// Writes JSON front to back, and puts the commas in. Each object starts a line.
class json_writer {
 public:
  json_writer() = default;
  /// Hands on most of the text as it goes; `take` gives the rest.
  explicit json_writer(const text_sink& sink) : sink_{&sink} {}

  json_writer& key(std::string_view name) {
    raw(json_string(name) + ':');
    needs_comma_ = false;
    return *this;
  }

  void value(std::string_view text) { raw(json_string(text)); }
  void value(double number) { raw(exact_number(number)); }
  void value(const result& number) { raw(number ? exact_number(*number) : "null"); }
  template <std::integral Number>
  void value(Number number) {
    if constexpr (std::same_as<Number, bool>) {
      raw(number ? "true" : "false");
    } else {
      raw(std::to_string(number));
    }
  }

  /// JSON that is ready.
  void raw(std::string_view json) {
    if (needs_comma_) out_ += ',';
    out_ += json;
    needs_comma_ = true;
  }

  void object(auto write_members) {
    enclose(out_.empty() || out_.ends_with(':') ? "{" : "\n{", write_members, '}');
  }
  void array(auto write_items) { enclose("[", write_items, ']'); }

  /// An array with one object per item.
  void objects(const auto& items, auto write_members) {
    array([&] {
      for (const auto& item : items) object([&] { write_members(item); });
    });
  }

  void values(const auto& items) {
    array([&] {
      for (const auto& item : items) value(item);
    });
  }

  [[nodiscard]] std::size_t size() const { return out_.size(); }
  /// A whole file, or a part for another writer's `raw`.
  [[nodiscard]] std::string take() { return std::move(out_ += '\n'); }
  [[nodiscard]] std::string take_part() { return std::move(out_); }

 private:
  void enclose(std::string_view opening, auto write_inside, char closing) {
    raw(opening);
    needs_comma_ = false;
    write_inside();
    out_ += closing;
    pass_on(out_, sink_);
    needs_comma_ = true;
  }

  const text_sink* sink_ = nullptr;
  std::string out_;
  bool needs_comma_ = false;
};

}  // namespace wavemeter::detail
