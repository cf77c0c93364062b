#pragma once

// Texts that are made from the declarations of flags.

#include "command.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// The spellings of a flag, such as "-p" and "--path".
std::vector<std::string_view> spellings(const flag& described);
/// Its first long spelling, else its only one.
std::string_view main_name(const flag& described);
bool is_positional(const flag& described);

/// `called_as` is how the command is started: "wavemeter analyze".
std::string help_text(const command& described, std::string_view called_as);
std::string help_text(const program& described);

/// A man page, in roff.
std::string manual_page(const program& described);

/// A completion script for "bash" or "zsh".
std::string completion_script(const program& described, std::string_view shell);

}  // namespace cli
