#pragma once

// How results look and where they go: the flags that `analyze` and `advise` share.

#include <command_line/command.hpp>

#include <wavemeter/write/stream.hpp>
#include <wavemeter/write/table_options.hpp>
#include <wavemeter/write/text_style.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

struct output_flags {
  /// Empty until `settle`, unless it was given.
  std::string format;
  /// Empty for stdout.
  std::string file;
  std::optional<unsigned> decimals;
  wavemeter::table_options tables;

  /// --format, with these choices, -o, --decimal, --kernel-verbose and --include-cols.
  flag_group flags(const std::vector<std::string>& formats);

  /// Takes a format that was not given from the file's extension, and refuses a file that is in a
  /// profile, holds one or a database, or is named as a database.
  void settle(const std::vector<std::string>& profiles);
  /// For the terminal, or without colour for a file.
  [[nodiscard]] wavemeter::text_style style() const;
  [[nodiscard]] wavemeter::table_options table_options() const;
  /// Prints the text, or replaces the file with it.
  void deliver(std::string_view text) const;
  /// The same with what `produce` hands to its sink.
  void stream(const std::function<void(const wavemeter::text_sink&)>& produce) const;
  /// Nothing unless the format is one of `write_report`'s.
  [[nodiscard]] std::optional<wavemeter::write_options> write_options() const;

 private:
  std::vector<std::string> formats_;
};

/// Warns about each of these flags that was given: it does nothing in this `situation`, such as "with csv".
void warn_if_given(std::initializer_list<std::string_view> flag_names, std::string_view situation);

}  // namespace cli
