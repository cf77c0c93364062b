#pragma once

// Needs the HIP runtime: link `wavemeter::hip`, or `hip::host` yourself. HIP gives times and device
// properties, but no hardware counters; those come from a profiler such as rocprofiler-sdk.

#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <hip/hip_runtime_api.h>

#include <exception>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

namespace wavemeter {
namespace detail {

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

/// HIP reports 0 for what it does not know.
inline std::optional<double> hip_figure(double value) {
  return value > 0 ? std::optional{value} : std::nullopt;
}

}  // namespace detail

namespace hip {

/// The number of GPUs: 0 when there is none, or no driver.
inline int device_count() {
  int count = 0;
  const hipError_t status = hipGetDeviceCount(&count);
  if (status == hipErrorNoDevice || status == hipErrorInsufficientDriver) return 0;
  detail::check_hip(status, "hipGetDeviceCount");
  return count;
}

/// What HIP knows of a device. It does not know the shader engines, XCDs, L2 channels or memory bandwidth,
/// so those fields stay empty; `system_of_gpu` has them for known models.
inline system_info system_of_device(int device = 0) {
  if (const int count = device_count(); device < 0 || device >= count) {
    throw error{detail::concat("there is no HIP device ", device, ": found ", count)};
  }
  hipDeviceProp_t properties{};
  detail::check_hip(hipGetDeviceProperties(&properties, device), "hipGetDeviceProperties");
  const std::string_view target = properties.gcnArchName;  // such as "gfx90a:sramecc+:xnack-"
  system_info system{.gpu_arch = std::string{target.substr(0, target.find(':'))},
                     .gpu_model = properties.name};
  system.cu_per_gpu = detail::hip_figure(properties.multiProcessorCount);
  system.wave_size = detail::hip_figure(properties.warpSize);
  system.workgroup_max_size = detail::hip_figure(properties.maxThreadsPerBlock);
  system.max_sclk = detail::hip_figure(properties.clockRate / 1e3);
  system.max_mclk = detail::hip_figure(properties.memoryClockRate / 1e3);
  system.gpu_l2 = detail::hip_figure(properties.l2CacheSize / 1024.0);
  if (system.wave_size) {
    system.max_waves_per_cu = detail::hip_figure(properties.maxThreadsPerMultiProcessor / *system.wave_size);
  }
  return system;
}

/// Times what is launched on a stream during its life, with HIP events. Its end waits for the stream, then
/// commits a dispatch with that `Duration` and whatever else was added to the recorder.
class timed_launch {
 public:
  timed_launch(any_recorder& into, std::string_view kernel_name, hipStream_t stream = nullptr)
      : recorder_{&into},
        duration_{into.counter("Duration")},
        kernel_{into.kernel(kernel_name)},
        stream_{stream} {
    detail::check_hip(hipEventRecord(start_.get(), stream_), "hipEventRecord");
  }
  timed_launch(const timed_launch&) = delete;
  timed_launch(timed_launch&&) = delete;
  timed_launch& operator=(const timed_launch&) = delete;
  timed_launch& operator=(timed_launch&&) = delete;

  /// After a HIP error, or when an exception leaves the scope, the dispatch is dropped.
  ~timed_launch() {
    if (recorder_ == nullptr) return;
    any_recorder& recorder = *recorder_;
    try {
      if (std::uncaught_exceptions() == exceptions_) finish();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): only `finish` can report it
    }
    recorder.discard();
  }

  /// Ends the scope now, so that a HIP error is thrown and not just dropped.
  void finish() {
    any_recorder* recorder = std::exchange(recorder_, nullptr);
    if (recorder == nullptr) return;
    try {
      recorder->add(duration_, elapsed_nanoseconds());
    } catch (const error&) {
      recorder->discard();
      throw;
    }
    recorder->commit(kernel_);
  }

 private:
  double elapsed_nanoseconds() {
    float milliseconds = 0;
    detail::check_hip(hipEventRecord(stop_.get(), stream_), "hipEventRecord");
    detail::check_hip(hipEventSynchronize(stop_.get()), "hipEventSynchronize");
    detail::check_hip(hipEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "hipEventElapsedTime");
    return static_cast<double>(milliseconds) * 1e6;
  }

  any_recorder* recorder_;
  counter_handle duration_;
  kernel_handle kernel_;
  hipStream_t stream_;
  detail::hip_event start_ = detail::make_hip_event();
  detail::hip_event stop_ = detail::make_hip_event();
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace hip
}  // namespace wavemeter
