#pragma once

// A stand-in for the GPU runtime and rocprofiler-sdk. Where the real SDK would abort or give wrong values, it
// aborts with the reason. Records come from several threads, in any order, and are spoilt on return.

#include <rocprofiler-sdk/rocprofiler.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace fake_sdk {

#if ROCPROFILER_VERSION_MAJOR >= 1
using config_id = rocprofiler_counter_config_id_t;
using record = rocprofiler_counter_record_t;
#else
using config_id = rocprofiler_profile_config_id_t;
using record = rocprofiler_record_counter_t;
#endif
using dispatch_data = rocprofiler_dispatch_counting_service_data_t;

/// What the hardware can count. `key` names its value in a launch.
struct event {
  std::string key;
  std::string block;
  unsigned number = 0;
  /// Empty if the SDK's own definitions lack it.
  std::string sdk_name{};
};

struct device {
  std::string arch;
  std::uint16_t chip = 0;
  std::uint32_t cus = 0;
  std::uint32_t shader_engines = 0;
  std::uint32_t xcds = 1;
  std::uint32_t megahertz = 0;
  std::uint32_t channels = 0;
  std::vector<event> events{};
};

struct launch {
  std::size_t device = 0;
  std::string kernel = "_Z5scalePfi";
  std::uint32_t grid = 1024;
  std::uint32_t workgroup = 256;
  std::uint32_t lds = 0;
  std::uint32_t scratch = 0;
  std::uint32_t arch_vgprs = 16;
  std::uint32_t accum_vgprs = 0;
  std::uint32_t sgprs = 32;
  /// 0 if the runtime gives no times.
  std::uint64_t nanoseconds = 1000;
  /// By `X`, which is spread over the instances, by `X[channel]`, or by `X_ACCUM`. Any other counter reads 0.
  std::map<std::string, double> values{};
};

/// Starts the runtime: finds the tool, configures and initialises it, and finalises it at exit.
void start(std::vector<device> devices);
/// Submits a kernel from this thread, and returns without waiting for its records.
void run(const launch& kernel);

/// What goes wrong from now on.
struct faults {
  /// Records wait until this is lifted.
  bool records_are_held = false;
  bool records_are_shuffled = false;
  bool another_tool_counts = false;
  /// The key of an event that no configuration may hold.
  std::string refused{};
};
void suffer(const faults& from_now_on);

[[nodiscard]] bool is_counting();

/// For calling the tool directly, with nothing else in between.
struct service {
  void (*on_dispatch)(dispatch_data, config_id*, rocprofiler_user_data_t*, void*) = nullptr;
  void* dispatch_argument = nullptr;
  void (*on_records)(dispatch_data, record*, std::size_t, rocprofiler_user_data_t, void*) = nullptr;
  void* records_argument = nullptr;
};
[[nodiscard]] service counting_service();
/// Loads the kernel if it is new.
[[nodiscard]] dispatch_data describe(const launch& kernel);
[[nodiscard]] std::vector<record> records_of(const launch& kernel, config_id config);

}  // namespace fake_sdk
