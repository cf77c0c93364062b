#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>

#include <hip/hip_runtime_api.h>

#include <memory>
#include <string_view>
#include <type_traits>

namespace wavemeter::detail {

inline void check_hip(hipError_t status, std::string_view call) {
  if (status != hipSuccess) throw error{concat(call, " failed: ", hipGetErrorName(status))};
}

struct destroy_hip_event {
  void operator()(hipEvent_t event) const { static_cast<void>(hipEventDestroy(event)); }
};
using hip_event = std::unique_ptr<std::remove_pointer_t<hipEvent_t>, destroy_hip_event>;

inline hip_event make_hip_event() {
  hipEvent_t event = nullptr;
  check_hip(hipEventCreate(&event), "hipEventCreate");
  return hip_event{event};
}

/// Two events around some work on a stream.
class hip_interval {
 public:
  void start(hipStream_t stream) {
    stream_ = stream;
    check_hip(hipEventRecord(start_.get(), stream_), "hipEventRecord");
  }
  void stop() { check_hip(hipEventRecord(stop_.get(), stream_), "hipEventRecord"); }
  [[nodiscard]] hipStream_t stream() const { return stream_; }

  [[nodiscard]] bool has_ended() const {
    const hipError_t status = hipEventQuery(stop_.get());
    if (status != hipErrorNotReady) check_hip(status, "hipEventQuery");
    // HIP may keep that answer as its last error, where the program would take it for a failed launch.
    if (status == hipErrorNotReady && hipPeekAtLastError() == status) static_cast<void>(hipGetLastError());
    return status == hipSuccess;
  }
  void wait() const { check_hip(hipEventSynchronize(stop_.get()), "hipEventSynchronize"); }

  /// Once it has ended.
  [[nodiscard]] double nanoseconds() const {
    float milliseconds = 0;
    check_hip(hipEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "hipEventElapsedTime");
    return static_cast<double>(milliseconds) * 1e6;
  }

 private:
  hip_event start_ = make_hip_event();
  hip_event stop_ = make_hip_event();
  hipStream_t stream_ = nullptr;
};

}  // namespace wavemeter::detail
