#pragma once

// Needs the HIP runtime: link `wavemeter::hip`, or `hip::host` yourself. HIP gives times and device
// properties, but no hardware counters; those come from a profiler such as rocprofiler-sdk.

#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/ext/hip/events.hpp>
#include <wavemeter/ext/hip/launch_pool.hpp>
#include <wavemeter/schema/system_info.hpp>
#include <wavemeter/schema/tags.hpp>

#include <hip/hip_runtime_api.h>

#include <concepts>
#include <cstddef>
#include <exception>
#include <limits>
#include <string_view>
#include <type_traits>
#include <utility>

namespace wavemeter::hip {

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
  system.cu_per_gpu = detail::if_positive(properties.multiProcessorCount);
  system.wave_size = detail::if_positive(properties.warpSize);
  system.workgroup_max_size = detail::if_positive(properties.maxThreadsPerBlock);
  system.max_sclk = detail::if_positive(properties.clockRate / 1e3);
  system.max_mclk = detail::if_positive(properties.memoryClockRate / 1e3);
  system.gpu_l2 = detail::if_positive(properties.l2CacheSize / 1024.0);
  if (system.wave_size) {
    system.max_waves_per_cu = detail::if_positive(properties.maxThreadsPerMultiProcessor / *system.wave_size);
  }
  return system;
}

/// Times what is launched on a stream during its life, with HIP events. Its end waits for the stream, then
/// commits a dispatch with that `Duration` and whatever else was added to the recorder. `timer` does not
/// wait.
class timed_launch {
 public:
  timed_launch(any_recorder& into, std::string_view kernel_name, hipStream_t stream = nullptr)
      : recorder_{&into}, duration_{into.counter("Duration")}, kernel_{into.kernel(kernel_name)} {
    interval_.start(stream);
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
      interval_.stop();
      interval_.wait();
      recorder->add(duration_, interval_.nanoseconds());
    } catch (const error&) {
      recorder->discard();
      throw;
    }
    recorder->commit(kernel_);
  }

 private:
  any_recorder* recorder_;
  counter_handle duration_;
  kernel_handle kernel_;
  detail::hip_interval interval_;
  int exceptions_ = std::uncaught_exceptions();
};

/// Times launches on one device's streams without waiting for them: each is committed to a recorder once the
/// GPU has finished it. The timer holds the recorder, so that no value can reach the wrong launch and no
/// result be read too early. One thread uses it at a time.
template <std::derived_from<any_recorder> Recorder>
class timer {
 public:
  /// Makes two events for each of the `capacity` launches that can be unfinished at once. Beyond that,
  /// `start` waits for the oldest, while the GPU works on the others.
  explicit timer(Recorder recorder, std::size_t capacity = 1024)
      : recorder_{std::move(recorder)}, pool_{recorder_, capacity} {}
  timer(const timer&) = delete;
  timer(timer&&) = delete;
  timer& operator=(const timer&) = delete;
  timer& operator=(timer&&) = delete;
  ~timer() = default;

  /// Times what is launched on its stream during its life. It must not outlive the timer.
  class launch {
   public:
    launch(const launch&) = delete;
    launch(launch&&) = delete;
    launch& operator=(const launch&) = delete;
    launch& operator=(launch&&) = delete;

    /// When an exception leaves the scope, the launch is dropped. A HIP error is kept for the timer to throw.
    ~launch() {
      if (open_ == nullptr) return;
      if (std::uncaught_exceptions() != exceptions_) {
        pool_->drop(*open_);
        return;
      }
      try {
        pool_->stop(*open_);
      } catch (const std::exception& fault) {
        pool_->drop(*open_, fault.what());
      }
    }

    /// Adds to a counter of this launch, or to one instance of it, as the recorder's `add` does.
    void add(counter_handle counter, detail::typed::number auto value) {
      add(counter, std::numeric_limits<std::size_t>::max(), value);
    }
    void add(counter_handle counter, std::size_t instance, detail::typed::number auto value) {
      if (open_ == nullptr) throw error{"the launch is finished: add its values first", error_kind::usage};
      pool_->add(*open_, {counter, instance, static_cast<double>(value)});
    }
    template <class Schema, std::size_t Index, unsigned Channels>
    void add(detail::typed::counter_tag<Schema, Index, Channels> counter, detail::typed::number auto value) {
      static_assert(std::is_same_v<typename Recorder::schema_type, Schema>,
                    "wavemeter: the counter is of another arch or schema than the timer's recorder");
      add(counter_handle{detail::launch_fields.size() + Index}, static_cast<std::size_t>(counter.instance),
          value);
    }
    template <std::size_t Index>
    void add(detail::typed::launch_tag<Index> /*field*/, detail::typed::number auto value) {
      add(counter_handle{Index}, value);
    }

    /// Ends the scope now, without waiting. After a HIP error, drops the launch and throws.
    void finish() {
      detail::pooled_launch* const ending = std::exchange(open_, nullptr);
      try {
        if (ending != nullptr) pool_->stop(*ending);
      } catch (const error&) {
        pool_->drop(*ending);
        throw;
      }
    }

   private:
    friend timer;
    launch(detail::launch_pool& pool, detail::pooled_launch& started) : pool_{&pool}, open_{&started} {}

    detail::launch_pool* pool_;
    detail::pooled_launch* open_;
    int exceptions_ = std::uncaught_exceptions();
  };

  /// Starts a launch. Once the recorder has seen the kernel's name, that allocates nothing.
  [[nodiscard]] launch start(std::string_view kernel_name, hipStream_t stream = nullptr) {
    return {pool_, pool_.start(kernel_name, stream)};
  }

  /// The recorder's handle of a counter, for `launch::add`.
  [[nodiscard]] counter_handle counter(std::string_view name) const { return recorder_.counter(name); }

  /// Waits for every launch, and gives the recorder's results. If launches have failed since the last call,
  /// it throws the first of their errors instead; the next call gives the others' results.
  [[nodiscard]] const summary& results() WAVEMETER_LIFETIME_BOUND {
    pool_.wait_for_all();
    return results_so_far();
  }

  /// The same for the launches that have finished, without waiting.
  [[nodiscard]] const summary& results_so_far() WAVEMETER_LIFETIME_BOUND {
    pool_.collect();
    pool_.report_failures();
    return recorder_.results();
  }

  /// Waits and throws as `results` does, and gives the recorder back.
  [[nodiscard]] Recorder release() && {
    static_cast<void>(results());
    return std::move(recorder_);
  }

  /// How many launches were left out, after an error or an exception.
  [[nodiscard]] std::size_t dropped() const { return pool_.dropped(); }

 private:
  Recorder recorder_;
  detail::launch_pool pool_;
};

}  // namespace wavemeter::hip
