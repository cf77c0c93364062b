#include "child.hpp"

#include "shell_words.hpp"

#include <wavemeter/core/error.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/split.hpp>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

std::atomic<pid_t> running_child = 0;
std::atomic<int> caught_signal = 0;

void stop_child(int number, siginfo_t* from, void*) {
  const int saved = errno;
  const bool is_repeated = caught_signal.exchange(number) != 0 && number == SIGINT;
  // What is typed at a terminal reaches the child by itself.
  const bool is_typed = (number == SIGINT || number == SIGQUIT) && from->si_code > 0;
  const pid_t child = running_child;
  if (child > 0 && (is_repeated || !is_typed)) ::kill(child, is_repeated ? SIGKILL : number);
  errno = saved;
}

wm::error cannot_run(const child_command& command, int cause) {
  return wm::error{
      fmt::format("cannot run {}: {}", command.words.front(), std::generic_category().message(cause))};
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Returns the system's error number, or 0.
int spawn(const child_command& command, int output, bool with_input, pid_t& child) {
  std::vector<std::string> arguments = command.words;
  std::vector<std::string> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    if (!command.variables.contains(std::string{*each, std::strcspn(*each, "=")}))
      variables.emplace_back(*each);
  }
  for (const auto& [name, value] : command.variables) variables.push_back(fmt::format("{}={}", name, value));

  posix_spawn_file_actions_t files;
  ::posix_spawn_file_actions_init(&files);
  if (!with_input) ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  const int failure = ::posix_spawn(&child, arguments.front().c_str(), &files, nullptr,
                                    pointers_to(arguments).data(), pointers_to(variables).data());
  ::posix_spawn_file_actions_destroy(&files);
  return failure;
}

bool has_ended(pid_t child) {
  siginfo_t ending{};
  return ::waitid(P_PID, static_cast<id_t>(child), &ending, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         ending.si_pid != 0;
}

/// Until the child ends, and not until the pipe does: a process that it left behind may hold that open.
void read_output(int pipe, pid_t child, const std::function<void(std::string_view)>& on_output) {
  constexpr int tick_ms = 100;
  for (bool is_last = false; !is_last;) {
    is_last = has_ended(child);
    pollfd waiting{.fd = pipe, .events = POLLIN, .revents = 0};
    const bool is_ready = ::poll(&waiting, 1, is_last ? 0 : tick_ms) > 0;
    int available = 0;
    if (is_ready && (::ioctl(pipe, FIONREAD, &available) != 0 || available == 0)) return;
    std::string text(static_cast<std::size_t>(available), '\0');
    if (is_ready)
      text.resize(static_cast<std::size_t>(std::max<ssize_t>(::read(pipe, text.data(), text.size()), 0)));
    on_output(text);
  }
}

std::optional<std::string> run_with(const child_command& command,
                                    const std::function<void(std::string_view)>& on_output, bool with_input) {
  // If our caller ignores it, the system would discard the child's status.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  std::array<int, 2> pipe{-1, STDERR_FILENO};
  if (on_output && ::pipe2(pipe.data(), O_CLOEXEC) != 0) throw cannot_run(command, errno);
  pid_t child = 0;
  const int failure = spawn(command, pipe[1], with_input, child);
  if (failure == 0) running_child = child;
  if (failure == 0 && caught_signal != 0) ::kill(child, caught_signal);
  if (on_output) ::close(pipe[1]);
  if (on_output && failure == 0) read_output(pipe[0], child, on_output);
  if (on_output) ::close(pipe[0]);
  if (failure != 0) throw cannot_run(command, failure);

  int status = 0;
  while (::waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw cannot_run(command, errno);
  }
  running_child = 0;
  if (WIFSIGNALED(status))
    return fmt::format("died of signal {} ({})", WTERMSIG(status), ::strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) return fmt::format("exited with status {}", WEXITSTATUS(status));
  return std::nullopt;
}

}  // namespace

std::string child_command::shown() const {
  std::string line;
  for (const auto& [name, value] : variables) line += fmt::format("{}={} ", name, shell_word(value));
  return line + shell_line(words);
}

std::optional<fs::path> find_program(const std::string& name) {
  std::vector<std::string> folders{""};
  if (name.find('/') == std::string::npos) {
    const char* const path = std::getenv("PATH");
    boost::split(folders, std::string{path != nullptr ? path : "/bin:/usr/bin"},
                 [](char c) { return c == ':'; });
  }
  for (const std::string& folder : folders) {
    fs::path candidate = fs::path{folder} / name;
    std::error_code ignored;
    if (fs::is_regular_file(candidate, ignored) && ::access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return std::nullopt;
}

std::optional<std::string> run_child(const child_command& command,
                                     const std::function<void(std::string_view)>& on_output) {
  return run_with(command, on_output, true);
}

std::optional<std::string> output_of(const child_command& command) {
  std::string all;
  try {
    if (run_with(command, [&](std::string_view text) { all += text; }, false)) return std::nullopt;
  } catch (const wm::error&) {
    return std::nullopt;
  }
  return all;
}

deferred_signals::deferred_signals() {
  struct sigaction deferring{};
  deferring.sa_sigaction = stop_child;
  deferring.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    // One that is ignored, as under nohup, stays so.
    ::sigaction(number, nullptr, &before_[number]);
    if (before_[number].sa_handler != SIG_IGN) ::sigaction(number, &deferring, nullptr);
  }
}

deferred_signals::~deferred_signals() {
  for (const auto& [number, action] : before_) ::sigaction(number, &action, nullptr);
}

bool deferred_signals::caught() { return caught_signal != 0; }

void deferred_signals::give_in() {
  constexpr int shell_offset = 128;
  static_cast<void>(std::signal(caught_signal, SIG_DFL));
  static_cast<void>(std::raise(caught_signal));
  std::_Exit(shell_offset + caught_signal);
}

}  // namespace cli
