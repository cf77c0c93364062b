#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace bench {

/// Each task's median time in nanoseconds. The tasks take turns, so that noise falls on all of them alike.
inline std::vector<double> median_times(const std::vector<std::function<void()>>& tasks, std::size_t rounds) {
  using timer = std::chrono::steady_clock;
  std::vector<std::vector<double>> times(tasks.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < tasks.size(); ++i) {
      const auto start = timer::now();
      tasks[i]();
      times[i].push_back(std::chrono::duration<double, std::nano>{timer::now() - start}.count());
    }
  }
  std::vector<double> medians;
  for (std::vector<double>& of_task : times) {
    std::sort(of_task.begin(), of_task.end());
    medians.push_back(of_task[rounds / 2]);
  }
  return medians;
}

}  // namespace bench
