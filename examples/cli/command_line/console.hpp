#pragma once

// Results go to stdout, everything else to stderr.

#include <wavemeter/write/text_style.hpp>

#include <functional>
#include <string_view>

namespace cli {

/// Writes to stdout as it is. A failed write is an error.
void print(std::string_view text);
/// Makes sure that all of stdout has arrived.
void finish_output();

/// A line on stderr, made safe for a terminal, unless `be_quiet` was called.
void warn(std::string_view message);
void note(std::string_view message);
void be_quiet();
/// The same, always shown.
void complain(std::string_view message);
/// What the lines on stderr start with.
void set_program_name(std::string_view name);

/// The width of stdout (COLUMNS, else the terminal's, else 120), and colour if it is a terminal that wants
/// it.
wavemeter::text_style stdout_style();

/// A callback for `execution::progress` that draws a bar once the run has lasted a second. It is empty when
/// stderr is not a terminal. Any other output clears the bar.
std::function<void(double)> progress_bar(std::string_view label);

}  // namespace cli
