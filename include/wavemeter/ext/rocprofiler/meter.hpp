#pragma once

#include <wavemeter/ext/rocprofiler/client.hpp>

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

namespace wavemeter::detail::sdk {

/// Counts the launches of a piece of code, by running it once per set. Between such runs nothing is counted.
class meter {
 public:
  static meter& of_process() {
    static meter& only =
        *new meter;  // NOLINT(cppcoreguidelines-owning-memory): it outlives the SDK's last call
    return only;
  }

  rocprofiler_tool_configure_result_t* configure() noexcept {
    // Two libraries of one process may each have registered it.
    if (was_configured_.exchange(true)) return nullptr;
    const auto failure = failure_of([&] { client_.configure(nullptr); });
    set_obstacle(failure.value_or("rocprofiler-sdk has not finished starting"));
    return failure ? nullptr : &result_;
  }

  summary measure(const request& asked, const std::function<void()>& body,
                  std::chrono::milliseconds patience) {
    if (measuring_thread_ == std::this_thread::get_id())
      throw error{"measure cannot be called from the code that it measures", error_kind::usage};
    const std::lock_guard one_at_a_time{measuring_};
    const measuring_mark mark{measuring_thread_};
    // A mistake in the request shows on any machine, and before anything runs.
    static_cast<void>(asked.compile_without_gpu());

    // The SDK starts with the runtime, so the body's first run may be what starts it.
    const bool has_run = !was_configured_;
    if (has_run) body();
    std::string cause = obstacle();
    if (cause.empty()) cause = failure_of([&] { client_.start(asked); }).value_or("");
    if (!cause.empty()) {
      if (!has_run) body();
      return asked.nothing(cause);
    }

    try {
      do {
        body();
      } while (client_.start_next_run());
    } catch (...) {
      client_.take_collection();
      client_.stop({});
      throw;
    }
    client_.stop(patience);
    collection ended = *client_.take_collection();
    std::vector<summary> found = ended.finish();
    return found.empty() ? asked.nothing(ended.cause()) : std::move(found.front());
  }

 private:
  class measuring_mark {
   public:
    explicit measuring_mark(std::atomic<std::thread::id>& thread) : thread_{&thread} {
      thread = std::this_thread::get_id();
    }
    measuring_mark(const measuring_mark&) = delete;
    measuring_mark& operator=(const measuring_mark&) = delete;
    ~measuring_mark() { *thread_ = std::thread::id{}; }

   private:
    std::atomic<std::thread::id>* thread_;
  };

  void set_obstacle(std::string text) {
    const std::lock_guard guard{lock_};
    obstacle_ = std::move(text);
  }
  std::string obstacle() {
    const std::lock_guard guard{lock_};
    return obstacle_;
  }

  static int initialize(rocprofiler_client_finalize_t /*finalize_early*/, void* data) noexcept {
    meter& self = *static_cast<meter*>(data);
    const auto failure = failure_of([&] { self.client_.initialize(); });
    self.set_obstacle(failure.value_or(""));
    return failure ? -1 : 0;
  }

  static void finalize(void* data) noexcept {
    static_cast<meter*>(data)->set_obstacle("rocprofiler-sdk has shut down");
  }

  client client_;
  std::atomic<bool> was_configured_ = false;
  std::mutex measuring_;
  std::atomic<std::thread::id> measuring_thread_;
  std::mutex lock_;
  /// Why nothing can be counted now; empty if it can.
  std::string obstacle_ =
      "rocprofiler-sdk has not started wavemeter: the program needs a GPU, and WAVEMETER_ENABLE_MEASURE in "
      "one of its files";
  rocprofiler_tool_configure_result_t result_{sizeof(rocprofiler_tool_configure_result_t), initialize,
                                              finalize, this};
};

}  // namespace wavemeter::detail::sdk
