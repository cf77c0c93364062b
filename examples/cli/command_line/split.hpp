#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace cli {

/// How many values follow one occurrence of a flag.
enum class arity { none, one, several };

/// What it takes to tell a flag in a list of arguments.
struct flag_syntax {
  std::string names;
  arity takes;
};

/// One use of the flag at index `flag`.
struct occurrence {
  std::size_t flag;
  std::vector<std::string> values;
};

/// A command line cut into flags.
struct split_line {
  std::vector<occurrence> occurrences;
  /// The arguments that belong to no flag.
  std::vector<std::string> strays;
  /// Why the line could not be cut; usually empty.
  std::string fault;
};

/// The only code that uses CLI11, which is slow to compile. It checks no value.
split_line split(std::span<const flag_syntax> flags, std::span<const std::string> arguments);

}  // namespace cli
