#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <mutex>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// Turns what a program has found in any number of groups into warnings, each said once.
class run_warnings {
 public:
  /// `code` must outlive this.
  explicit run_warnings(const program& code) : code_{&code}, raised_(code.doubts().size()) {}

  /// Threads may add groups at the same time.
  void add(const outcome& group) {
    const std::lock_guard guard{lock_};
    ++groups_;
    clamped_ = clamped_ || group.clamped_more_than_noise;
    for (const auto& [index, shown] : group.doubts) {
      ++raised_[index].groups;
      raised_[index].shown = std::fmax(raised_[index].shown, shown);
    }
  }

  void append_to(std::vector<std::string>& warnings) const {
    const std::span<const doubt_check> doubts = code_->doubts();
    std::vector<bool> said(doubts.size());
    for (std::size_t first = 0; first < doubts.size(); ++first) {
      if (said[first] || raised_[first].groups == 0) continue;
      std::vector<std::string> counters;
      for (std::size_t i = first; i < doubts.size(); ++i) {
        if (doubts[i].text != doubts[first].text || raised_[i].groups != raised_[first].groups) continue;
        said[i] = true;
        counters.push_back(doubts[i].counter);
      }
      warnings.push_back(worded(doubts[first].text, counters, raised_[first]));
    }
    if (clamped_) {
      warnings.emplace_back(
          "a difference between counters was negative by 1% of its reference or more, and is shown as 0; "
          "the passes may have run differently");
    }
    warnings.insert(warnings.end(), code_->warnings().begin(), code_->warnings().end());
  }

 private:
  struct tally {
    std::size_t groups = 0;
    /// The largest.
    double shown = missing_value;
  };

  [[nodiscard]] std::string worded(std::string_view text, const std::vector<std::string>& counters,
                                   const tally& found) const {
    const std::string value = std::isfinite(found.shown) ? exact_number(found.shown) : "n/a";
    return concat(found.groups == groups_ ? "" : concat("in ", found.groups, " of ", groups_, " groups, "),
                  replace_all(replace_all(text, "$counters", join(counters, ", ")), "$value", value));
  }

  const program* code_;
  std::mutex lock_;
  std::size_t groups_ = 0;
  bool clamped_ = false;
  std::vector<tally> raised_;
};

}  // namespace wavemeter::detail
