#pragma once

// Cuts a log's line into fields, without copying it.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace logs {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// A letter or an underscore.
constexpr bool is_letter(char c) { return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// A set of bytes, for tests that run on most bytes of a log.
class byte_set {
 public:
  consteval explicit byte_set(auto has) {
    for (std::size_t byte = 0; byte < members_.size(); ++byte)
      members_.at(byte) = has(static_cast<char>(byte));
  }
  constexpr bool operator()(char c) const { return members_[static_cast<unsigned char>(c)]; }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr byte_set is_letter_or_digit{[](char c) { return is_letter(c) || is_digit(c); }};

/// Up to eight bytes of a word as a number, which among words of one length no other has.
constexpr std::uint64_t short_code(std::string_view word) {
  const auto byte = [&](std::size_t at) { return std::uint64_t{static_cast<unsigned char>(word[at])}; };
  const auto four = [&](std::size_t at) {
    return byte(at) | byte(at + 1) << 8U | byte(at + 2) << 16U | byte(at + 3) << 24U;
  };
  if (word.size() >= 4) return four(0) | four(word.size() - 4) << 32U;
  return word.empty() ? 0 : byte(0) | byte(word.size() / 2) << 8U | byte(word.size() - 1) << 16U;
}

/// For words that are mostly short, and then take less time to compare than memcmp takes to call.
constexpr bool same_word(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.size() <= 8 ? short_code(a) == short_code(b) : a == b);
}

/// Bytes that are compared all at once.
using byte_vector [[gnu::vector_size(16)]] = signed char;

/// A record's text may be read this far past its end.
inline constexpr std::size_t readable_past_end = 128;

inline byte_vector bytes_at(const char* text) {
  byte_vector bytes;
  std::memcpy(&bytes, text, sizeof bytes);
  return bytes;
}

/// A bit for each byte of a comparison's result.
inline unsigned bits_of(byte_vector matches) {
#ifdef __SSE2__
  return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(matches)));
#else
  unsigned bits = 0;
  for (unsigned i = 0; i < sizeof matches; ++i) bits |= (matches[i] != 0 ? 1U : 0U) << i;
  return bits;
#endif
}

inline constexpr std::size_t mask_bytes = 64;

/// A bit for each of the places from `text` on at which `test`, given the bytes from there on, matches.
std::uint64_t mask_at(const char* text, auto test) {
  std::uint64_t mask = 0;
#pragma GCC unroll 4
  for (std::size_t first = 0; first < mask_bytes; first += sizeof(byte_vector))
    mask |= std::uint64_t{bits_of(test(text + first))} << first;
  return mask;
}

/// Calls `visit` with each place in a record's text that `mask_of` has a bit for, until it returns false.
void for_each_match(std::string_view text, auto mask_of, auto visit) {
  for (std::size_t first = 0; first < text.size(); first += mask_bytes) {
    std::uint64_t bits = mask_of(text.data() + first);
    if (text.size() - first < mask_bytes) bits &= (std::uint64_t{1} << (text.size() - first)) - 1;
    for (; bits != 0; bits &= bits - 1) {
      if (!visit(first + static_cast<std::size_t>(std::countr_zero(bits)))) return;
    }
  }
}

constexpr std::string_view without_blanks(std::string_view field) {
  while (!field.empty() && is_blank(field.front())) field.remove_prefix(1);
  while (!field.empty() && is_blank(field.back())) field.remove_suffix(1);
  return field;
}

/// Calls `visit` with each run of a record's text that has no blank, until it returns false.
void for_each_word(std::string_view text, auto visit) {
  std::size_t start = 0;
  bool goes_on = true;
  // A record has no line break.
  const auto blanks = [](const char* first) {
    return mask_at(first, [](const char* at) { return (bytes_at(at) == ' ') | (bytes_at(at) == '\t'); });
  };
  for_each_match(text, blanks, [&](std::size_t end) {
    if (end != start) goes_on = visit(std::string_view{text.data() + start, end - start});
    start = end + 1;
    return goes_on;
  });
  if (goes_on && start < text.size()) visit(text.substr(start));
}

/// The same as the next for a record's text, and sooner.
void for_each_record_field(std::string_view text, char separator, auto visit) {
  std::size_t start = 0;
  const auto separators = [=](const char* first) {
    return mask_at(first,
                   [=](const char* at) { return bytes_at(at) == static_cast<signed char>(separator); });
  };
  for_each_match(text, separators, [&](std::size_t end) {
    visit(std::string_view{text.data() + start, end - start});
    start = end + 1;
    return true;
  });
  visit(text.substr(start));
}

/// Calls `visit` with each field, the empty ones too.
void for_each_field(std::string_view line, char separator, auto visit) {
  for (auto end = line.find(separator); end != std::string_view::npos; end = line.find(separator)) {
    visit(line.substr(0, end));
    line.remove_prefix(end + 1);
  }
  visit(line);
}

}  // namespace logs
