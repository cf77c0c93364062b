#pragma once

// Cuts a log's line into fields, without copying it.

#include <bit>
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
constexpr bool is_letter_or_digit(char c) { return is_digit(c) || is_letter(c); }

/// Bytes that are compared all at once.
using byte_vector [[gnu::vector_size(16)]] = signed char;

/// A record's text may be read this far past its end.
inline constexpr std::size_t readable_past_end = 64;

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

/// Calls `visit` with each place in a record's text at which `test`, given the bytes from there on, matches.
/// It stops when `visit` returns false.
void for_each_match(std::string_view text, auto test, auto visit) {
  for (std::size_t first = 0; first < text.size(); first += sizeof(byte_vector)) {
    for (unsigned bits = bits_of(test(text.data() + first)); bits != 0; bits &= bits - 1) {
      const std::size_t at = first + static_cast<std::size_t>(std::countr_zero(bits));
      if (at >= text.size() || !visit(at)) return;
    }
  }
}

constexpr std::string_view without_blanks(std::string_view field) {
  while (!field.empty() && is_blank(field.front())) field.remove_prefix(1);
  while (!field.empty() && is_blank(field.back())) field.remove_suffix(1);
  return field;
}

/// The same as the next for a record's text, and sooner.
void for_each_record_field(std::string_view text, char separator, auto visit) {
  std::size_t start = 0;
  const auto is_separator = [=](const char* at) {
    return bytes_at(at) == static_cast<signed char>(separator);
  };
  for_each_match(text, is_separator, [&](std::size_t end) {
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
