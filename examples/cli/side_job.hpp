#pragma once

#include <functional>
#include <system_error>
#include <thread>

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#endif

namespace cli {

/// Work of a few milliseconds that is done ahead on another core, if a thread can be had.
class side_job {
 public:
  /// A failure is dropped: whoever needs the result meets it again.
  explicit side_job(const std::function<void()>& work) {
    try {
      thread_ = std::thread{[work] {
        try {
          work();
        } catch (const std::exception&) {
          return;
        }
      }};
    } catch (const std::system_error&) {
      return;
    }
    move_to_another_core();
  }
  side_job(const side_job&) = delete;
  side_job(side_job&&) = delete;
  side_job& operator=(const side_job&) = delete;
  side_job& operator=(side_job&&) = delete;
  ~side_job() {
    if (thread_.joinable()) thread_.join();
  }

 private:
  /// Linux often queues a new thread behind its maker for longer than the work takes.
  void move_to_another_core() {
#ifdef __linux__
    cpu_set_t allowed;
    const int own = ::sched_getcpu();
    if (own < 0 || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(static_cast<unsigned>(own), &others);
    // If the thread has ended already, glibc pins the caller instead, so this must be undone.
    if (::pthread_setaffinity_np(thread_.native_handle(), sizeof others, &others) == 0)
      ::pthread_setaffinity_np(thread_.native_handle(), sizeof allowed, &allowed);
#endif
  }

  std::thread thread_;
};

}  // namespace cli
