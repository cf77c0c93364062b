#include "console.hpp"

#include "command.hpp"
#include "signals.hpp"

#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/progress_bar.hpp>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <system_error>

#include <sys/ioctl.h>
#include <unistd.h>

namespace cli {
namespace {

namespace wm = wavemeter;

std::string_view speaker;
bool quiet = false;
wm::progress_bar bar;

void say(std::string_view kind, std::string_view message) {
  bar.clear();
  static_cast<void>(std::fflush(stdout));
  std::string text = fmt::format("{}: {}: ", speaker, kind);
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = message.find('\n', start);
    text += wm::terminal_safe(message.substr(start, end - start)) + '\n';
  }
  static_cast<void>(std::fputs(text.c_str(), stderr));
}

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

wm::error write_failure() {
  return wm::error{"cannot write to standard output: " + std::generic_category().message(errno)};
}

}  // namespace

void print(std::string_view text) {
  bar.clear();
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) throw write_failure();
}

void warn(std::string_view message) {
  if (!quiet) say("warning", message);
}

void note(std::string_view message) {
  if (!quiet) say("note", message);
}

void be_quiet() { quiet = true; }

void complain(std::string_view message) { say("error", message); }

void relay(std::string_view output) {
  bar.clear();
  static_cast<void>(std::fwrite(output.data(), 1, output.size(), stderr));
}

wm::text_style stdout_style() {
  const bool is_terminal = ::isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb";
  wm::text_style style{.color = is_terminal && environment("NO_COLOR").empty()};
  winsize window{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col != 0) style.width = window.ws_col;
  const auto columns = wm::parse_count(environment("COLUMNS")).value_or(0);
  style.width = std::clamp<std::size_t>(columns != 0 ? columns : style.width, 40, 1000);
  return style;
}

std::function<void(double)> progress_bar(std::string_view label) {
  return quiet ? nullptr : bar.track(label);
}

int run_and_report(std::string_view program_name, const std::function<int()>& work) {
  speaker = program_name;
  clean_up_on_signals();
  try {
    const int outcome = work();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw write_failure();
    return outcome;
  } catch (const wm::error& fault) {
    complain(fault.what());
    return fault.kind() == wm::error_kind::usage ? bad_usage : bad_input;
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& fault) {
    complain(fault.what());
  }
  return bad_input;
}

}  // namespace cli
