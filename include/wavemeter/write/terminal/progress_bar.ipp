#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/progress_bar.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <unistd.h>

namespace wavemeter {

WAVEMETER_INLINE std::function<void(double)> progress_bar::track(std::string_view label) {
  const char* const terminal = std::getenv("TERM");
  if (::isatty(STDERR_FILENO) == 0 || (terminal != nullptr && std::string_view{terminal} == "dumb"))
    return {};
  return [this, label = terminal_safe(label)](double share) { draw(label, share); };
}

WAVEMETER_INLINE void progress_bar::clear() {
  const std::scoped_lock held{lock_};
  if (shown_) static_cast<void>(std::fputs("\r\x1b[K", stderr));
  shown_ = false;
}

WAVEMETER_INLINE void progress_bar::draw(std::string_view label, double share) {
  const std::scoped_lock held{lock_};
  const auto now = std::chrono::steady_clock::now();
  if (now < next_) return;
  constexpr std::size_t length = 20;
  const auto percent = static_cast<std::size_t>(share > 0 ? std::min(share, 1.0) * 100 : 0);
  const std::string done(percent * length / 100, '#');
  const std::string line = fmt::format("\r{} [{:{}}] {}%\x1b[K", label, done, length, percent);
  static_cast<void>(std::fputs(line.c_str(), stderr));
  shown_ = true;
  next_ = now + std::chrono::milliseconds{100};
}

}  // namespace wavemeter
