#pragma once

// Commands for people to paste. Nothing here is ever run through a shell.

#include <wavemeter/write/escape.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <cctype>
#include <span>
#include <string>
#include <string_view>

namespace cli {

/// `text` as one word of a shell command, with no byte that a terminal would act on.
inline std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view{"_./-+:,"}.find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  if (wavemeter::terminal_safe(text) == text)
    return fmt::format("'{}'", boost::replace_all_copy(text, "'", "'\\''"));
  std::string escaped;
  for (const char c : text)
    escaped += is_plain(c) ? std::string{c} : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  return fmt::format("$'{}'", escaped);
}

inline std::string shell_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(shell_word(word));
  return line;
}

/// A path that no program takes for a flag.
inline std::string path_word(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

}  // namespace cli
