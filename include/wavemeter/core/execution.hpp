#pragma once

#include <wavemeter/core/config.hpp>

#include <cstddef>
#include <functional>

namespace wavemeter {

/// How a long call may use the machine. Results never depend on it.
struct execution {
  /// 1 starts no thread; 0 means one worker per core.
  unsigned threads = 1;
  /// Called with the share of the work done so far, from one worker at a time.
  std::function<void(double)> progress{};
};

namespace detail {

/// The number of workers that `threads` stands for.
unsigned worker_count(unsigned threads);

/// Calls `task(index, worker)` for each index below `count`, starting them in order. The caller is worker 0.
/// If tasks throw, the one with the lowest index wins, so the error is that of a serial run.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t index, unsigned worker)>& task);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/execution.ipp>
#endif
