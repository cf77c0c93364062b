#pragma once

#include <exception>

#if defined(__GLIBC__) && defined(__linux__)
#include <pthread.h>
#include <sched.h>
#endif

namespace cli {

/// Work of a millisecond or two that is done ahead on another core, if one can be had, and else left. A
/// failure is dropped too: whoever needs the result meets it again.
class side_job {
 public:
  explicit side_job(void (*work)()) : work_{work} { start(); }
  side_job(const side_job&) = delete;
  side_job(side_job&&) = delete;
  side_job& operator=(const side_job&) = delete;
  side_job& operator=(side_job&&) = delete;
  ~side_job() { join(); }

 private:
  void (*work_)();

#if defined(__GLIBC__) && defined(__linux__)
  /// Linux often puts a new thread on its maker's core, so this one is kept off it from the start.
  void start() {
    cpu_set_t others;
    const int own = ::sched_getcpu();
    if (own < 0 || ::sched_getaffinity(0, sizeof others, &others) != 0) return;
    CPU_CLR(static_cast<unsigned>(own), &others);
    if (CPU_COUNT(&others) == 0) return;
    pthread_attr_t placed;
    if (::pthread_getattr_default_np(&placed) != 0) return;
    ::pthread_attr_setaffinity_np(&placed, sizeof others, &others);
    is_started_ = ::pthread_create(&thread_, &placed, run, this) == 0;
    ::pthread_attr_destroy(&placed);
  }

  static void* run(void* job) try {
    static_cast<side_job*>(job)->work_();
    return nullptr;
  } catch (const std::exception&) {
    return nullptr;
  }

  void join() const {
    if (is_started_) ::pthread_join(thread_, nullptr);
  }

  pthread_t thread_{};
  bool is_started_ = false;
#else
  void start() {}
  void join() {}
#endif
};

}  // namespace cli
