#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/core/sort.hpp>

#include <limits>
#include <vector>

namespace wavemeter::detail {

/// The higher, the earlier a finding is said. `weight` is the kernel's share of the time.
inline double urgency(const finding& found, double weight = 1) {
  if (found.kind == finding_kind::doubt) return std::numeric_limits<double>::infinity();
  return found.gain ? *found.gain * weight : -1;
}

struct ranked_finding {
  const kernel_advice* kernel;
  const finding* found;

  /// An upper bound on the percent of the whole profile's time that the fix could save.
  [[nodiscard]] result profile_gain() const {
    return found->gain && kernel->time_share ? result{*found->gain * *kernel->time_share / 100} : result{};
  }
};

/// Every kernel's findings: doubts, then by gain times the kernel's share of the time, then the rest.
inline std::vector<ranked_finding> ranked_findings(const advice& advised) {
  std::vector<ranked_finding> all;
  for (const kernel_advice& kernel : advised.kernels) {
    for (const finding& found : kernel.findings) all.push_back({&kernel, &found});
  }
  const auto rank = [](const ranked_finding& each) {
    return urgency(*each.found, each.kernel->time_share.value_or(1));
  };
  sort_stably(all, [&](const ranked_finding& a, const ranked_finding& b) { return rank(a) > rank(b); });
  return all;
}

}  // namespace wavemeter::detail
