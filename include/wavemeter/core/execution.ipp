#pragma once

#include <wavemeter/core/execution.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace wavemeter::detail {

WAVEMETER_INLINE unsigned worker_count(unsigned threads) {
  constexpr unsigned most_workers = 256;
  if (threads != 0) return std::min(threads, most_workers);
#ifdef __linux__
  // A job on a cluster is often pinned to a few of the node's cores.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    threads = static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
  return std::clamp(threads != 0 ? threads : std::thread::hardware_concurrency(), 1U, most_workers);
}

WAVEMETER_INLINE void parallel_for(std::size_t count, unsigned threads,
                                   const std::function<void(std::size_t, unsigned)>& task) {
  std::atomic<std::size_t> next{0};
  std::mutex failure_lock;
  std::size_t failed_index = count;
  std::exception_ptr failure;

  const auto work = [&](unsigned worker) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index, worker);
      } catch (...) {
        const std::lock_guard guard{failure_lock};
        next = count;
        if (index > failed_index) return;
        failed_index = index;
        failure = std::current_exception();
      }
    }
  };

  const std::size_t workers = std::min<std::size_t>(worker_count(threads), count);
  std::vector<std::thread> others;
  others.reserve(workers);
  for (unsigned worker = 1; worker < workers; ++worker) {
    try {
      others.emplace_back(work, worker);
    } catch (const std::system_error&) {
      break;  // Out of threads: the workers that exist take all the tasks.
    }
  }
  work(0);
  for (auto& other : others) other.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wavemeter::detail
