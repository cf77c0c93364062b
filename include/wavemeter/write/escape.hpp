#pragma once

// Kernel names and paths come from files. These keep them text in every format.

#include <wavemeter/core/config.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace wavemeter {

/// Control characters (newlines too), direction overrides and bytes that are not UTF-8 become `\x1b`.
std::string terminal_safe(std::string_view text);

/// A terminal-safe CSV field, quoted if need be. An apostrophe keeps spreadsheets from taking it for a
/// formula, so write numbers without this.
std::string csv_field(std::string_view text);

namespace detail {

/// The first character of some UTF-8 text. A byte that starts no valid character stands alone.
struct character {
  char32_t code;
  std::size_t bytes;
  bool valid;
};

/// `text` is not empty.
character first_character(std::string_view text);

/// A quick test. If it fails, `csv_field` may still leave the text as it is.
bool is_its_own_csv_field(std::string_view text);

/// For the content and the quoted attributes of XML, SVG and HTML. Newlines stay.
std::string xml_escaped(std::string_view text);

/// For a line or a table cell of Markdown.
std::string markdown_escaped(std::string_view text);

/// A JSON string with its quotes, also safe inside an HTML script element. Invalid bytes become U+FFFD.
std::string json_string(std::string_view text);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/document/escape.ipp>
#endif
