#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/escape.hpp>

#include <algorithm>
#include <array>

namespace wavemeter {
namespace detail {

WAVEMETER_INLINE character first_character(std::string_view text) {
  const char32_t lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1, true};
  const character stray{lead, 1, false};
  const std::size_t bytes = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (lead < 0xC0 || lead >= 0xF8 || text.size() < bytes) return stray;
  char32_t code = lead & (0x7FU >> bytes);
  for (std::size_t i = 1; i < bytes; ++i) {
    const char32_t next = static_cast<unsigned char>(text[i]);
    if ((next & 0xC0U) != 0x80U) return stray;
    code = (code << 6U) | (next & 0x3FU);
  }
  constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
  const bool valid = code >= least.at(bytes - 2) && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return valid ? character{code, bytes, true} : stray;
}

/// Whether it does something to the text around it, or XML forbids it.
constexpr bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

inline std::string hex_digits(char32_t code, unsigned count) {
  std::string out;
  while (count-- > 0) out += std::string_view{"0123456789abcdef"}[(code >> (4 * count)) & 0xFU];
  return out;
}

WAVEMETER_INLINE bool is_its_own_csv_field(std::string_view text) {
  static constexpr auto is_plain = [] {
    std::array<bool, 256> plain{};
    for (std::size_t byte = ' '; byte <= '~'; ++byte)
      plain.at(byte) = byte != ',' && byte != ';' && byte != '"';
    return plain;
  }();
  bool as_it_is = text.empty() || is_name_part(text.front()) || text.front() == '%';
  for (const char c : text) as_it_is &= is_plain[static_cast<unsigned char>(c)];
  return as_it_is;
}

WAVEMETER_INLINE std::string xml_escaped(std::string_view text) {
  std::string out;
  for (const std::string_view line : split(text, '\n')) {
    for (const char c : terminal_safe(line)) {
      switch (c) {
        case '&': out += "&amp;"; break;
        case '<': out += "&lt;"; break;
        case '>': out += "&gt;"; break;
        case '"': out += "&quot;"; break;
        case '\'': out += "&#39;"; break;
        default: out += c;
      }
    }
    out += '\n';
  }
  out.pop_back();
  return out;
}

WAVEMETER_INLINE std::string markdown_escaped(std::string_view text) {
  std::string out;
  for (const char c : terminal_safe(text)) {
    if (std::string_view{"\\`*_[]<>|&~$#!"}.find(c) != std::string_view::npos) out += '\\';
    out += c;
  }
  return out;
}

WAVEMETER_INLINE std::string json_string(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '<'; };
  std::string out;
  out.reserve(text.size() + 2);
  out += '"';
  for (;;) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const character next = first_character(text);
    if (!next.valid) {
      out += "\\ufffd";
    } else if (is_control(next.code) || next.code == '<') {
      out += "\\u" + hex_digits(next.code, 4);
    } else {
      if (next.code == '"' || next.code == '\\') out += '\\';
      out += text.substr(0, next.bytes);
    }
    text.remove_prefix(next.bytes);
  }
  out += '"';
  return out;
}

}  // namespace detail

WAVEMETER_INLINE std::string terminal_safe(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; }))
    return std::string{text};
  std::string out;
  while (!text.empty()) {
    const detail::character next = detail::first_character(text);
    if (next.valid && !detail::is_control(next.code)) {
      out += text.substr(0, next.bytes);
    } else {
      out += next.bytes == 1 ? "\\x" + detail::hex_digits(next.code, 2)
                             : "\\u" + detail::hex_digits(next.code, 4);
    }
    text.remove_prefix(next.bytes);
  }
  return out;
}

WAVEMETER_INLINE std::string csv_field(std::string_view text) {
  std::string out = terminal_safe(text);
  if (detail::trim(out).find_first_of("=+-@") == 0) out.insert(out.begin(), '\'');
  // Spreadsheets in many countries split at semicolons.
  if (out.find_first_of(",;\"") == std::string::npos) return out;
  return detail::concat('"', detail::replace_all(out, "\"", "\"\""), '"');
}

}  // namespace wavemeter
