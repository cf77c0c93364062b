#include "console.hpp"

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/escape.hpp>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include <sys/ioctl.h>
#include <unistd.h>

namespace cli {
namespace {

namespace wm = wavemeter;
using clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct console_state {
  std::mutex lock;
  std::string program;
  bool quiet = false;
  bool bar_shown = false;
  clock::time_point next_bar = clock::now() + 1s;
};

console_state& console() {
  static console_state state;
  return state;
}

void to_stderr(std::string_view text) { static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr)); }

void clear_bar() {
  const std::scoped_lock held{console().lock};
  if (console().bar_shown) to_stderr("\r\x1b[K");
  console().bar_shown = false;
}

void say(std::string_view kind, std::string_view message) {
  clear_bar();
  static_cast<void>(std::fflush(stdout));
  std::string text = wm::detail::concat(console().program, ": ", kind, ": ");
  for (const std::string_view line : wm::detail::split(message, '\n'))
    text += wm::detail::terminal_safe(line) + '\n';
  to_stderr(text);
}

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return ::isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

wm::error write_failure() {
  return wm::error{"cannot write to standard output: " + std::generic_category().message(errno)};
}

}  // namespace

void print(std::string_view text) {
  clear_bar();
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throw write_failure();
}

void finish_output() {
  clear_bar();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw write_failure();
}

void warn(std::string_view message) {
  if (!console().quiet) say("warning", message);
}

void note(std::string_view message) {
  if (!console().quiet) say("note", message);
}

void be_quiet() { console().quiet = true; }

void complain(std::string_view message) { say("error", message); }

void set_program_name(std::string_view name) { console().program = name; }

wm::text_style stdout_style() {
  wm::text_style style{.color = is_terminal(STDOUT_FILENO) && environment("NO_COLOR").empty()};
  winsize window{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col != 0) style.width = window.ws_col;
  const auto columns = wm::detail::parse_count(environment("COLUMNS")).value_or(0);
  style.width = std::clamp<std::size_t>(columns != 0 ? columns : style.width, 40, 1000);
  return style;
}

std::function<void(double)> progress_bar(std::string_view label) {
  if (!is_terminal(STDERR_FILENO)) return {};
  return [label = std::string{label}](double share) {
    const std::scoped_lock held{console().lock};
    if (console().quiet || clock::now() < console().next_bar) return;
    constexpr std::size_t length = 20;
    const auto percent = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * 100);
    const std::size_t done = percent * length / 100;
    to_stderr(wm::detail::concat('\r', label, " [", std::string(done, '#'), std::string(length - done, ' '),
                                 "] ", percent, "%\x1b[K"));
    console().bar_shown = true;
    console().next_bar = clock::now() + 100ms;
  };
}

}  // namespace cli
