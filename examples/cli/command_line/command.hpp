#pragma once

// A program's commands and flags as plain data. Parsing, help, completion and the manual all come from it.

#include "split.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// Exit statuses.
enum status : int { success = 0, bad_input = 1, bad_usage = 2, gate_failed = 3 };

/// Where a flag's values go. `into`, `each_into` and `one_of` make the usual ones.
struct target {
  arity takes = arity::one;
  /// Otherwise a second use of the flag is an error.
  bool repeats = false;
  /// If there are any, every value must be one of them.
  std::vector<std::string> choices{};
  /// Called for each use of the flag. A `wavemeter::error` from it is a usage error about the flag.
  std::function<void(std::span<const std::string> values)> store{};
};

/// A flag or a positional argument.
struct flag {
  /// "-p,--path"; a name without a dash, such as "LOG", is positional.
  std::string names{};
  /// What help calls the value. The shell completes files for FILE and PATH, and folders for DIR.
  std::string value_name{};
  std::string help{};
  target to{};
  bool required = false;
};

/// Flags that help shows under one heading. Those without a heading work but are not listed.
struct flag_group {
  std::string heading{};
  std::vector<flag> flags{};
};

/// A command, or a whole program that has no commands.
struct command {
  std::string name{};
  /// One line.
  std::string summary{};
  /// Paragraphs, separated by newlines.
  std::string description{};
  std::vector<flag_group> groups{};
  /// Whole command lines.
  std::vector<std::string> examples{};
  /// Runs after the flags are stored, and returns the exit status. It keeps their targets alive.
  std::function<int()> run{};
};

/// A program with commands. It gets `help`, `completion` and `manual` besides.
struct program {
  std::string name{};
  std::string summary{};
  std::vector<command> commands{};
};

/// A switch.
target into(bool& on);
target into(std::string& text);
/// A count from 0.
target into(unsigned& count);
target into(std::size_t& count);
/// A count within bounds.
target into(std::optional<unsigned>& count, unsigned least, unsigned most);
/// A finite number that is not negative.
target into(double& number);
target into(std::optional<double>& number);
/// All the values of all the uses: `-b 2 7 -b 17`.
target into(std::vector<std::string>& values);
/// A list for each use: `-k 0 1 -k 2`.
target each_into(std::vector<std::vector<std::string>>& lists);
/// One of the given words.
target one_of(std::string& word, std::vector<std::string> choices);

/// The enumerator at the position of the chosen word in `names`.
template <class Enum, class Names>
target one_of(Enum& value, const Names& names) {
  const std::vector<std::string> choices(names.begin(), names.end());
  return {.choices = choices, .store = [&value, choices](std::span<const std::string> given) {
            value = static_cast<Enum>(std::find(choices.begin(), choices.end(), given[0]) - choices.begin());
          }};
}

/// `text` as a count within bounds, or a usage error.
unsigned long long count_from(std::string_view text, unsigned long long least, unsigned long long most);

/// Whether the running command's flag with this name, such as "--decimal", was used.
bool was_given(std::string_view name);

/// The whole of `main`: parses, runs, and turns an exception into one message and an exit status.
int run(const program& whole, int argc, const char* const* argv);
int run(const command& only, int argc, const char* const* argv);

}  // namespace cli
