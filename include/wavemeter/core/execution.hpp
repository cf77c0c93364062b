#pragma once

#include <wavemeter/core/config.hpp>

#include <cstddef>
#include <functional>
#include <memory>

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
/// A loop within a task shares the threads of the outer one.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t index, unsigned worker)>& task);

/// The same for `count` items in parts of `part_size`: calls `task(part, first item, end)`.
void for_parts(std::size_t count, std::size_t part_size, unsigned threads, const auto& task) {
  parallel_for((count + part_size - 1) / part_size, threads, [&](std::size_t part, unsigned) {
    const std::size_t first = part * part_size;
    task(part, first, count - first < part_size ? count : first + part_size);
  });
}

/// Does the jobs, at the same time if it may. If several throw, the first wins.
void side_by_side(unsigned threads, const auto&... jobs) {
  parallel_for(sizeof...(jobs), threads,
               [&](std::size_t index, unsigned) { ((index-- == 0 ? jobs() : void()), ...); });
}

class worker_pool;

/// While it lives, this thread's `parallel_for`s use the same threads again: starting them takes longer than
/// many of the loops. No thread outlives it, so a program may still fork, or unload the library.
class kept_workers {
 public:
  explicit kept_workers(unsigned threads);
  kept_workers(const kept_workers&) = delete;
  kept_workers(kept_workers&&) = delete;
  kept_workers& operator=(const kept_workers&) = delete;
  kept_workers& operator=(kept_workers&&) = delete;
  ~kept_workers();

 private:
  /// Null for one thread, and if an outer one serves.
  std::unique_ptr<worker_pool> pool_;
};

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/execution.ipp>
#endif
