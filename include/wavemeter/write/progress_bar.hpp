#pragma once

#include <wavemeter/core/config.hpp>

#include <chrono>
#include <functional>
#include <mutex>
#include <string_view>

namespace wavemeter {

/// A bar on stderr for long calls. It stays hidden for its first second, so a short run shows none.
///
///     progress_bar bar;
///     const report found = analyze(profile, {.run = {.progress = bar.track("evaluating")}});
///     bar.clear();
class progress_bar {
 public:
  progress_bar() = default;
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar() { clear(); }

  /// A callback for `execution::progress`, which must not outlive the bar. It is empty unless stderr is a
  /// terminal.
  [[nodiscard]] std::function<void(double)> track(std::string_view label);
  /// Erases the bar, to make way for other output. Later progress draws it again.
  void clear();

 private:
  void draw(std::string_view label, double share);

  std::mutex lock_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::seconds{1};
};

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/terminal/progress_bar.ipp>
#endif
