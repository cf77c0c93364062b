#pragma once

// Results go to stdout, everything else to stderr.

#include <wavemeter/write/text_style.hpp>

#include <functional>
#include <string_view>

namespace cli {

/// Writes to stdout as it is. A failed write is an error.
void print(std::string_view text);

/// A line on stderr, made safe for a terminal, unless `be_quiet` was called.
void warn(std::string_view message);
void note(std::string_view message);
void be_quiet();
/// The same, always shown.
void complain(std::string_view message);

/// Passes another program's output on to stderr, as it is.
void relay(std::string_view output);

/// The width of stdout (COLUMNS, else the terminal's, else 120), and colour if a terminal wants it.
wavemeter::text_style stdout_style();

/// A callback for `execution::progress`; empty after `be_quiet`. Any other output clears its bar.
std::function<void(double)> progress_bar(std::string_view label);

/// The exit status of `work`, once all of stdout has arrived. An exception becomes one message.
int run_and_report(std::string_view program_name, const std::function<int()>& work);

}  // namespace cli
