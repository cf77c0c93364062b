#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/core/numbers.hpp>

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
constexpr char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr bool is_name_start(char c) { return c == '_' || (to_upper(c) >= 'A' && to_upper(c) <= 'Z'); }
constexpr bool is_name_part(char c) { return is_name_start(c) || is_digit(c); }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (to_upper(a[i]) != to_upper(b[i])) return false;
  }
  return true;
}

std::string to_upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// Text or a number, as a part of a message.
class text_part {
 public:
  explicit text_part(std::string_view text) : text_{text} {}
  explicit text_part(char letter) : room_{letter} { end_at(room_.data() + 1); }
  explicit text_part(double number) { end_at(write_exact_number(room_.data(), number)); }
  explicit text_part(std::integral auto number) {
    end_at(std::to_chars(room_.data(), room_.data() + room_.size(), +number).ptr);
  }
  text_part(const text_part&) = delete;
  text_part(text_part&&) = delete;
  text_part& operator=(const text_part&) = delete;
  text_part& operator=(text_part&&) = delete;
  ~text_part() = default;

  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  void end_at(const char* end) { text_ = {room_.data(), static_cast<std::size_t>(end - room_.data())}; }

  std::array<char, longest_exact_number> room_{};
  std::string_view text_;
};

std::string concat_parts(std::initializer_list<std::string_view> parts);

/// Builds a message from text and numbers, in the layers that do without fmt.
std::string concat(const auto&... parts) { return concat_parts({text_part{parts}.text()...}); }

/// Remembers the candidate that is closest to a misspelt name.
class nearest_name {
 public:
  explicit nearest_name(std::string_view misspelt);
  void consider(std::string_view candidate);
  /// "; did you mean X?", or nothing when no candidate is close.
  [[nodiscard]] std::string suggestion() const;

 private:
  std::string misspelt_;
  std::string best_;
  std::size_t distance_to_beat_;
};

/// Lets a map with string keys be searched with a string_view. Every row of every file has a name to look up,
/// and `std::hash` is slow to do that.
struct string_hash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const {
    std::uint64_t hash = 0x9E3779B97F4A7C15U * (text.size() + 1);
    const auto mix = [&](std::uint64_t first, std::uint64_t second) {
      // A word that equals this constant would erase the hash, but it is no UTF-8.
      const auto product = static_cast<__uint128_t>(first ^ 0xC2B2AE3D27D4FF4FU) * (second ^ hash);
      hash = static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
    };
    const auto word_at = [&](std::size_t at) {
      std::uint64_t word = 0;
      __builtin_memcpy(&word, text.data() + at, sizeof word);
      return word;
    };
    if (text.size() < 8) {
      std::uint64_t word = 0;
      for (const char c : text) word = word << 8U | static_cast<unsigned char>(c);
      mix(word, 0);
      return hash;
    }
    for (std::size_t at = 0; at + 16 < text.size(); at += 16) mix(word_at(at), word_at(at + 8));
    mix(word_at(text.size() < 16 ? 0 : text.size() - 16), word_at(text.size() - 8));
    return hash;
  }
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/text.ipp>
#endif
