#pragma once

#include <wavemeter/core/error.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

// What summaries are stored as: little-endian 64-bit words. Texts and lists follow their length.

inline constexpr std::size_t word_bytes = 8;

class word_writer {
 public:
  void word(std::uint64_t value) {
    for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>((value >> shift) & 0xFFU);
  }
  void choice(auto enumerator) { word(static_cast<std::uint64_t>(enumerator)); }
  void real(double value) { word(std::bit_cast<std::uint64_t>(value)); }
  void text(std::string_view value) {
    word(value.size());
    bytes += value;
  }
  void list(const auto& items, auto write_item) {
    word(items.size());
    for (const auto& item : items) write_item(item);
  }
  void reals(std::span<const double> values) {
    list(values, [this](double value) { real(value); });
  }
  void texts(std::span<const std::string> values) {
    list(values, [this](const std::string& value) { text(value); });
  }

  std::string bytes;
};

class word_reader {
 public:
  explicit word_reader(std::string_view bytes) : rest_{bytes} {}

  static void require(bool holds) {
    if (!holds) throw error{"the summary is damaged or cut short"};
  }

  [[nodiscard]] std::size_t words_left() const { return rest_.size() / word_bytes; }

  std::uint64_t word() {
    std::uint64_t value = 0;
    const std::string_view bytes = take(word_bytes);
    for (std::size_t i = word_bytes; i-- > 0;) value = value << 8U | static_cast<unsigned char>(bytes[i]);
    return value;
  }
  /// Takes the next word only if it is `wanted`.
  bool accept(std::uint64_t wanted) { return word_reader{*this}.word() == wanted && word() == wanted; }
  std::size_t index_below(std::size_t size) {
    const std::uint64_t index = word();
    require(index < size);
    return index;
  }
  template <class Enum>
  Enum choice_up_to(Enum last) {
    return static_cast<Enum>(index_below(static_cast<std::size_t>(last) + 1));
  }
  double real() { return std::bit_cast<double>(word()); }
  std::string text() { return std::string{take(word())}; }

  /// Each item takes at least a word, so a list is never longer than the bytes.
  auto list(auto read_item) {
    const std::size_t size = index_below(words_left());
    std::vector<decltype(read_item())> items;
    while (items.size() < size) items.push_back(read_item());
    return items;
  }
  std::vector<double> reals() {
    return list([this] { return real(); });
  }
  std::vector<std::string> texts() {
    return list([this] { return text(); });
  }

 private:
  std::string_view take(std::uint64_t size) {
    require(size <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

/// FNV-1a, whose values are the same everywhere, unlike those of `std::hash`.
class stable_hash {
 public:
  void add(std::string_view bytes) {
    for (const char byte : bytes) add_byte(static_cast<unsigned char>(byte));
  }
  void add(std::uint64_t word) {
    for (unsigned shift = 0; shift < 64; shift += 8) add_byte((word >> shift) & 0xFFU);
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  void add_byte(std::uint64_t byte) { value_ = (value_ ^ byte) * 0x100000001B3ULL; }

  std::uint64_t value_ = 0xCBF29CE484222325ULL;
};

}  // namespace wavemeter::detail
