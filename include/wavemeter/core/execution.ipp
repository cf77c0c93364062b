#pragma once

#include <wavemeter/core/execution.hpp>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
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

inline unsigned allowed_cores() {
#ifdef __linux__
  // A job on a cluster is often pinned to a few of the node's cores.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
  return std::thread::hardware_concurrency();
}

/// Linux often puts a new thread on its maker's core, where one of the two waits for longer than the work
/// takes. Whichever runs first moves it.
inline std::thread start_on_another_core(const auto& work) {
#ifdef __linux__
  cpu_set_t allowed;
  const int makers = sched_getcpu();
  if (makers < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::thread{work};
  const auto move = [=](pthread_t thread) {
    cpu_set_t others = allowed;
    CPU_CLR(static_cast<unsigned>(makers), &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
      pthread_setaffinity_np(thread, sizeof allowed, &allowed);
  };
  std::thread started{[=] {
    if (sched_getcpu() == makers) move(pthread_self());
    work();
  }};
  move(started.native_handle());
  return started;
#else
  return std::thread{work};
#endif
}

/// The one that this thread has made, or works for.
inline thread_local worker_pool* current_pool = nullptr;
inline thread_local unsigned open_loops = 0;

/// Threads that help with whichever loops are open, the outermost first.
class worker_pool {
 public:
  /// Takes a loop's tasks as the given worker until none is left. It must not throw.
  using task_taker = std::function<void(unsigned)>;

  /// Counted once: room for each worker is made before a loop starts, and a thread's cores can change.
  const unsigned cores = allowed_cores();

  worker_pool() = default;
  worker_pool(const worker_pool&) = delete;
  worker_pool(worker_pool&&) = delete;
  worker_pool& operator=(const worker_pool&) = delete;
  worker_pool& operator=(worker_pool&&) = delete;
  ~worker_pool() {
    std::unique_lock guard{lock_};
    is_ending_ = true;
    guard.unlock();
    for_helpers_.notify_all();
    for (std::thread& helper : helpers_) {
      if (helper.joinable()) helper.join();
    }
  }

  /// The caller is worker 0, and any others that come in time count on from there.
  void run(unsigned workers, const task_taker& work) {
    loop own{.work = &work, .room = workers};
    std::unique_lock guard{lock_};
    open_.push_back(&own);
    most_workers_ = std::max(most_workers_, workers);
    for_helpers_.notify_all();
    for_callers_.notify_all();
    take_part(own, guard);
    // From within a task, the caller might hold what another loop's task waits for.
    while (own.at_work != 0) {
      if (open_loops == 0 && !open_.empty()) {
        take_part(*open_.front(), guard);
      } else {
        for_callers_.wait(guard);
      }
    }
  }

 private:
  struct loop {
    const task_taker* work;
    unsigned room;
    unsigned joined = 0;
    unsigned at_work = 0;
  };

  void take_part(loop& chosen, std::unique_lock<std::mutex>& guard) {
    const unsigned worker = chosen.joined++;
    if (chosen.joined == chosen.room) std::erase(open_, &chosen);
    ++chosen.at_work;
    start_helpers(guard);
    guard.unlock();
    ++open_loops;
    (*chosen.work)(worker);
    --open_loops;
    guard.lock();
    std::erase(open_, &chosen);
    if (--chosen.at_work == 0) for_callers_.notify_all();
  }

  /// Every worker starts two, so that none has to start hundreds.
  void start_helpers(std::unique_lock<std::mutex>& guard) {
    for (int turn = 0; turn < 2 && helpers_.size() + 1 < most_workers_; ++turn) {
      try {
        std::thread& helper = helpers_.emplace_back();
        guard.unlock();
        helper = start_on_another_core([this] { serve(); });
        guard.lock();
      } catch (const std::exception&) {
        // Out of threads: the workers that exist take all the tasks.
        if (!guard) guard.lock();
      }
    }
  }

  void serve() {
    current_pool = this;
    std::unique_lock guard{lock_};
    while (!is_ending_) {
      if (open_.empty()) {
        for_helpers_.wait(guard);
      } else {
        take_part(*open_.front(), guard);
      }
    }
  }

  std::mutex lock_;
  std::condition_variable for_helpers_;
  std::condition_variable for_callers_;
  /// Those that may have tasks left, and have room for a worker.
  std::vector<loop*> open_;
  unsigned most_workers_ = 1;
  bool is_ending_ = false;
  std::deque<std::thread> helpers_;
};

WAVEMETER_INLINE unsigned worker_count(unsigned threads) {
  constexpr unsigned most_workers = 256;
  if (threads == 0) threads = current_pool != nullptr ? current_pool->cores : allowed_cores();
  return std::clamp(threads, 1U, most_workers);
}

WAVEMETER_INLINE kept_workers::kept_workers(unsigned threads) {
  if (threads == 1 || current_pool != nullptr) return;
  pool_ = std::make_unique<worker_pool>();
  current_pool = pool_.get();
}

WAVEMETER_INLINE kept_workers::~kept_workers() {
  if (pool_) current_pool = nullptr;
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
    const kept_workers for_this_loop{workers};
    current_pool->run(workers, std::ref(work));
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wavemeter::detail
