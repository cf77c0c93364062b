#pragma once

#include <command_line/console.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string_view>

namespace cli {

/// Shows how far the passes are: on a terminal as a bar under the program's own output, else as a line per
/// pass.
class pass_progress {
 public:
  explicit pass_progress(std::size_t passes) : passes_{passes} {}

  /// Returns what `run_child` is to hand the output to.
  std::function<void(std::string_view)> start(std::size_t pass) {
    const std::string label = fmt::format("pass {} of {}", pass, passes_);
    started_ = clock::now();
    const std::function<void(double)> draw = progress_bar(label);
    if (!draw) {
      if (passes_ > 1) note(label);
      return {};
    }
    return [this, pass, draw](std::string_view output) {
      if (!output.empty()) {
        relay(output);
        is_mid_line_ = !output.ends_with('\n');
      }
      if (!is_mid_line_)
        draw((static_cast<double>(pass - 1) + share_of_pass()) / static_cast<double>(passes_));
    };
  }

  void end() {
    if (is_mid_line_) relay("\n");
    is_mid_line_ = false;
    last_took_ = clock::now() - started_;
  }

 private:
  using clock = std::chrono::steady_clock;

  /// A pass takes about as long as the one before.
  [[nodiscard]] double share_of_pass() const {
    constexpr double nearly_all = 0.95;
    return last_took_.count() > 0 ? std::min((clock::now() - started_) / last_took_, nearly_all) : 0;
  }

  std::size_t passes_;
  clock::time_point started_;
  std::chrono::duration<double> last_took_{};
  bool is_mid_line_ = false;
};

}  // namespace cli
