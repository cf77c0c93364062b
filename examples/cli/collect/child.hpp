#pragma once

// Runs other programs, through no shell.

#include <csignal>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

struct child_command {
  /// The first is the program's path.
  std::vector<std::string> words{};
  /// Set on top of our own environment.
  std::map<std::string, std::string> variables{};

  /// As a person would type it.
  [[nodiscard]] std::string shown() const;
};

/// Where `execvp` would find a program of this name.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Runs it to its end, and tells how it failed, such as "exited with status 3"; nothing if it succeeded.
/// `on_output` gets its stdout and stderr as they come, and an empty text ten times per second. Without one,
/// both go to our stderr.
std::optional<std::string> run_child(const child_command& command,
                                     const std::function<void(std::string_view)>& on_output);

/// All that it printed, if it could be run and succeeded. It gets no input.
std::optional<std::string> output_of(const child_command& command);

/// While one lives, Ctrl-C and the like stop the running child, and not us. A second Ctrl-C kills the child.
class deferred_signals {
 public:
  deferred_signals();
  deferred_signals(const deferred_signals&) = delete;
  deferred_signals& operator=(const deferred_signals&) = delete;
  ~deferred_signals();

  [[nodiscard]] static bool caught();
  /// Ends our program with the signal that was caught, as its caller expects.
  [[noreturn]] static void give_in();

 private:
  std::map<int, struct sigaction> before_;
};

}  // namespace cli
