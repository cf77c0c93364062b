#pragma once

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/core/sort.hpp>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// The causes that moved the way the time did, and that can account for some of it.
inline std::vector<change> explanations(const kernel_timing& before, const kernel_timing& after,
                                        const kernel_change& moved) {
  constexpr std::size_t most = 3;
  const double time_moved = 100 * std::abs(*after.mean - *before.mean) / std::max(*after.mean, *before.mean);
  // In percent of the longer time: a tenth of the change, and no less than two.
  const double least = std::max(time_moved / 10, 2.0);
  std::vector<std::pair<double, change>> found;
  for (const time_cause& was : before.causes) {
    const auto now = std::ranges::find(after.causes, was.key, &time_cause::key);
    if (now == after.causes.end() || now->value == was.value) continue;
    const trend verdict = trend_of(was.better, was.value, now->value, 0);
    const double share =
        std::abs(now->value - was.value) / std::max(std::abs(now->value), std::abs(was.value));
    const double accounts_for = share * std::max(was.weight, now->weight);
    if (accounts_for < least || (verdict != trend::changed && verdict != moved.verdict)) continue;
    found.emplace_back(accounts_for, change{.run = moved.run,
                                            .group = moved.name,
                                            .metric = was.key,
                                            .key = was.key,
                                            .unit = was.unit,
                                            .baseline = was.value,
                                            .value = now->value,
                                            .percent = percent_change(result{was.value}, result{now->value}),
                                            .better = was.better,
                                            .verdict = verdict});
  }
  sort_stably(found, [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<change> first;
  for (std::size_t i = 0; i < std::min(most, found.size()); ++i) first.push_back(std::move(found[i].second));
  return first;
}

WAVEMETER_INLINE kernel_change change_between(const kernel_timing& before, const kernel_timing& after,
                                              std::size_t run) {
  kernel_change moved{.run = run,
                      .name = before.dispatches != 0 ? before.name : after.name,
                      .baseline_dispatches = before.dispatches,
                      .dispatches = after.dispatches,
                      .baseline = before.mean,
                      .value = after.mean,
                      .percent = percent_change(before.mean, after.mean)};
  if (!before.mean || !after.mean) return moved;
  const double noise = std::max(jitter(*before.mean, *before.std_dev), jitter(*after.mean, *after.std_dev));
  moved.verdict = trend_of(direction::lower, *before.mean, *after.mean, noise);
  if (moved.verdict != trend::noise) moved.causes = explanations(before, after, moved);
  return moved;
}

WAVEMETER_INLINE void find_kernel_changes(comparison& compared) {
  const std::vector<kernel_timing>& baseline = compared.aligned.front().timings;
  for (std::size_t run = 1; run < compared.aligned.size() && !baseline.empty(); ++run) {
    const std::vector<kernel_timing>& others = compared.aligned[run].timings;
    if (others.empty()) continue;
    std::unordered_map<std::string_view, const kernel_timing*> unmatched;
    for (const kernel_timing& other : others) unmatched.emplace(other.name, &other);
    for (const kernel_timing& before : baseline) {
      const auto same = unmatched.extract(before.name);
      compared.kernels.push_back(change_between(before, same ? *same.mapped() : kernel_timing{}, run));
      // A report by kernel has the loss already.
      if (!same && compared.aligned.front().by != grouping::kernel)
        compared.losses.push_back({.run = run, .kind = grouping::kernel, .group = before.name});
    }
    for (const kernel_timing& other : others) {
      if (unmatched.contains(other.name)) compared.kernels.push_back(change_between({}, other, run));
    }
  }
  const auto time_moved = [](const kernel_change& each) {
    return std::abs(each.value.value_or(0) * static_cast<double>(each.dispatches) -
                    each.baseline.value_or(0) * static_cast<double>(each.baseline_dispatches));
  };
  sort_stably(compared.kernels, [&](const kernel_change& a, const kernel_change& b) {
    return std::pair{a.verdict != trend::noise, time_moved(a)} >
           std::pair{b.verdict != trend::noise, time_moved(b)};
  });
}

}  // namespace wavemeter::detail
