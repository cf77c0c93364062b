#pragma once

#include <wavemeter/ext/rocprofiler/client.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/text.hpp>

#include <unistd.h>

#include <cstdio>
#include <functional>
#include <string>
#include <utility>

namespace wavemeter::detail::sdk {

inline void print_message(std::string_view text) {
  fmt::print(stderr, "wavemeter: {}\n", terminal_safe(text));
}

inline void print_report(const summary& found) {
  fmt::print(stderr, "{}", to_report(found, grouping::kernel));
}

/// Counts a whole process, from the SDK's start to its end.
class process_tool {
 public:
  process_tool(std::function<void(const summary&)> on_finish,
               std::function<void(std::string_view)> on_failure)
      : on_finish_{on_finish ? std::move(on_finish) : print_report},
        on_failure_{on_failure ? std::move(on_failure) : print_message} {}

  /// Null if nothing can be counted.
  rocprofiler_tool_configure_result_t* configure(const std::function<request()>& make_request) noexcept {
    const bool is_ready =
        attempt("nothing is counted", [&] { client_.configure(&asked_.emplace(make_request())); });
    return is_ready ? &result_ : nullptr;
  }

 private:
  bool attempt(std::string_view loss, auto work) noexcept {
    const auto failure = failure_of(work);
    if (failure) failure_of([&] { on_failure_(concat(loss, ": ", *failure)); });
    return !failure;
  }

  static int initialize(rocprofiler_client_finalize_t /*finalize_early*/, void* data) noexcept {
    process_tool& self = *static_cast<process_tool*>(data);
    const bool has_started = self.attempt("nothing is counted", [&] {
      self.client_.initialize();
      self.client_.start(*self.asked_);
    });
    return has_started ? 0 : -1;
  }

  /// The SDK has stopped the contexts and delivered the waiting records.
  static void finalize(void* data) noexcept {
    process_tool& self = *static_cast<process_tool*>(data);
    // A forked child inherits the exit handler, but the launches are its parent's.
    if (getpid() != self.process_) return;
    std::vector<summary> found;
    self.attempt("nothing was counted", [&] {
      std::optional<collection> ended = self.client_.take_collection();
      if (!ended) return;
      found = ended->finish();
      if (found.empty()) throw error{ended->cause()};
    });
    for (const summary& each : found) self.attempt("the results are lost", [&] { self.on_finish_(each); });
  }

  std::function<void(const summary&)> on_finish_;
  std::function<void(std::string_view)> on_failure_;
  std::optional<request> asked_;
  client client_;
  pid_t process_ = getpid();
  rocprofiler_tool_configure_result_t result_{sizeof(rocprofiler_tool_configure_result_t), initialize,
                                              finalize, this};
};

}  // namespace wavemeter::detail::sdk
