#pragma once

// The wording that --help and the man page share.

#include "command.hpp"

#include <fmt/ranges.h>

namespace cli {

/// What follows a flag's names: " PATH...", or nothing for a switch.
inline std::string value_pattern(const flag& described) {
  const bool is_named = !described.is_positional() && described.to.takes != arity::none;
  return (is_named ? ' ' + described.value_name : "") + (described.to.takes == arity::several ? "..." : "");
}

inline std::string flag_help(const flag& described) {
  if (described.to.choices.empty()) return described.help;
  return fmt::format("{} One of: {}.", described.help, fmt::join(described.to.choices, ", "));
}

/// What follows a command's name: its positional arguments and required flags.
inline std::string usage_pattern(const command& described) {
  std::string line;
  for (const flag_group& group : described.groups) {
    for (const flag& each : group.flags) {
      if ((!each.required && !each.is_positional()) || &each == described.rest()) continue;
      const std::string shown = each.names.substr(0, each.names.find(',')) + value_pattern(each);
      line += each.required ? ' ' + shown : fmt::format(" [{}]", shown);
    }
  }
  line += " [FLAG...]";
  return described.rest() == nullptr ? line : fmt::format("{} -- {} [ARG...]", line, described.rest()->names);
}

}  // namespace cli
