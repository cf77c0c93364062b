#pragma once

#include <wavemeter/core/execution.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#ifdef __linux__
#include <pthread.h>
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

/// Linux often queues a new thread behind its maker for longer than the work takes.
inline void move_to_another_core([[maybe_unused]] std::thread& started) {
#ifdef __linux__
  cpu_set_t allowed;
  const int own = sched_getcpu();
  if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(static_cast<unsigned>(own), &others);
  if (pthread_setaffinity_np(started.native_handle(), sizeof others, &others) == 0)
    pthread_setaffinity_np(started.native_handle(), sizeof allowed, &allowed);
#endif
}

/// Threads that help one caller, round after round.
class worker_pool {
 public:
  worker_pool() = default;
  worker_pool(const worker_pool&) = delete;
  worker_pool(worker_pool&&) = delete;
  worker_pool& operator=(const worker_pool&) = delete;
  worker_pool& operator=(worker_pool&&) = delete;
  ~worker_pool() {
    std::unique_lock guard{lock_};
    is_ending_ = true;
    guard.unlock();
    has_news_.notify_all();
    for (std::thread& helper : helpers_) {
      if (helper.joinable()) helper.join();
    }
  }

  /// Calls `work(0)`, and `work(worker)` on each other worker that comes before that returns. It must not
  /// throw.
  void run(unsigned workers, const std::function<void(unsigned)>& work) {
    std::unique_lock guard{lock_};
    helpers_.resize(std::max<std::size_t>(helpers_.size(), workers - 1));
    work_ = &work;
    wanted_ = workers;
    ++round_;
    guard.unlock();
    has_news_.notify_all();
    start_more();
    work(0);
    guard.lock();
    work_ = nullptr;
    is_quiet_.wait(guard, [&] { return at_work_ == 0; });
  }

 private:
  /// Every worker starts two, so that none has to start hundreds.
  void start_more() {
    for (int turn = 0; turn < 2; ++turn) {
      std::unique_lock guard{lock_};
      if (work_ == nullptr || started_ + 1 >= wanted_) return;
      const unsigned worker = ++started_;
      guard.unlock();
      try {
        move_to_another_core(helpers_[worker - 1] = std::thread{[this, worker] { serve(worker); }});
      } catch (const std::exception&) {
        return;  // Out of threads: the workers that exist take all the tasks.
      }
    }
  }

  void serve(unsigned worker) {
    std::unique_lock guard{lock_};
    for (std::size_t served = 0;;) {
      has_news_.wait(
          guard, [&] { return is_ending_ || (work_ != nullptr && round_ != served && worker < wanted_); });
      if (is_ending_) return;
      served = round_;
      ++at_work_;
      const auto& work = *work_;
      guard.unlock();
      start_more();
      work(worker);
      guard.lock();
      if (--at_work_ == 0) is_quiet_.notify_one();
    }
  }

  std::mutex lock_;
  std::condition_variable has_news_;
  std::condition_variable is_quiet_;
  /// Null between rounds.
  const std::function<void(unsigned)>* work_ = nullptr;
  std::size_t round_ = 0;
  unsigned wanted_ = 0;
  unsigned started_ = 0;
  unsigned at_work_ = 0;
  bool is_ending_ = false;
  std::vector<std::thread> helpers_;
};

/// This thread's, unless it is at work.
inline thread_local worker_pool* idle_pool = nullptr;

WAVEMETER_INLINE kept_workers::kept_workers() {
  if (idle_pool != nullptr) return;
  pool_ = std::make_unique<worker_pool>();
  idle_pool = pool_.get();
}

WAVEMETER_INLINE kept_workers::~kept_workers() {
  if (pool_) idle_pool = nullptr;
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

  const auto workers =
      static_cast<unsigned>(count > 1 ? std::min<std::size_t>(worker_count(threads), count) : 1);
  if (workers == 1) {
    work(0);
  } else {
    const kept_workers for_this_loop;
    worker_pool* const pool = std::exchange(idle_pool, nullptr);
    pool->run(workers, std::ref(work));
    idle_pool = pool;
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wavemeter::detail
