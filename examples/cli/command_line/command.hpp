#pragma once

// A program's commands and flags as plain data, so that only one file has to compile CLI11.

#include "targets.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// Exit statuses.
enum status : int { success = 0, bad_input = 1, bad_usage = 2, gate_failed = 3 };

/// A flag or a positional argument.
struct flag {
  /// "-p,--path"; a name without a dash, such as "LOG", is positional.
  std::string names{};
  /// What help calls the value. The shell completes files for FILE and PATH, and folders for DIR.
  std::string value_name{};
  std::string help{};
  target to{};
  bool required = false;

  [[nodiscard]] bool is_positional() const { return !names.starts_with('-'); }
};

/// Flags that help shows under one heading. Those without a heading work but are not listed.
struct flag_group {
  std::string heading{};
  std::vector<flag> flags{};
};

/// A flag, and the others that it excludes or needs.
struct flag_rule {
  std::string flag{};
  std::vector<std::string> others{};
};

/// A command, or a whole program that has no commands.
struct command {
  std::string name{};
  /// One line.
  std::string summary{};
  /// Paragraphs, separated by newlines.
  std::string description{};
  std::vector<flag_group> groups{};
  std::vector<flag_rule> excludes{};
  std::vector<flag_rule> needs{};
  /// Whole command lines.
  std::vector<std::string> examples{};
  /// Runs after the flags are stored, and returns the exit status. It keeps their targets alive.
  std::function<int()> run{};

  /// The argument that takes what follows "--", or null.
  [[nodiscard]] const flag* rest() const {
    for (const flag_group& group : groups) {
      for (const flag& each : group.flags) {
        if (each.to.takes == arity::rest) return &each;
      }
    }
    return nullptr;
  }
};

/// A program with commands.
struct program {
  std::string name{};
  std::string summary{};
  std::vector<command> commands{};
};

/// The commands that describe `whole`, which must outlive them.
command completion_command(const program& whole);
command manual_command(const program& whole);

/// Whether the running command's flag with this long name, such as "--decimal", was used.
bool was_given(std::string_view name);

/// The words that the program was started with, its own name first.
const std::vector<std::string>& given_words();

/// The whole of `main`: parses, runs, and turns an exception into one message and an exit status.
int run(const program& whole, int argc, const char* const* argv);
int run(const command& only, int argc, const char* const* argv);

}  // namespace cli
