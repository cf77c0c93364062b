// The HIP calls that ext/hip.hpp makes, defined here in place of the library: a synthetic GPU with a clock.

#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/ext/hip.hpp>

#include <support/catch.hpp>

namespace wm = wavemeter;

struct ihipEvent_t {
  float milliseconds = 0;
  bool is_complete = false;
};

namespace {

struct fake_gpu {
  float milliseconds = 0;
  int live_events = 0;
  std::vector<hipStream_t> recorded_on{};
  hipError_t count_status = hipSuccess;
  hipError_t synchronize_status = hipSuccess;
} gpu;

using work = wm::schema<"work", "BYTES">;
constexpr auto bytes = work::counter<"BYTES">;

struct fresh_gpu {
  fresh_gpu() { gpu = {}; }
  wm::recorder<work> recorder{{wm::sum(work::Duration), wm::sum(bytes)}};
};

}  // namespace

const char* hipGetErrorName(hipError_t /*status*/) { return "hipErrorFromTheFake"; }

hipError_t hipGetDeviceCount(int* count) {
  *count = 2;
  return gpu.count_status;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  std::string_view{"Synthetic GPU"}.copy(properties->name, sizeof properties->name);
  std::string_view{"gfx90a:sramecc+:xnack-"}.copy(properties->gcnArchName, sizeof properties->gcnArchName);
  properties->multiProcessorCount = 104 + 6 * device;
  properties->warpSize = 64;
  properties->maxThreadsPerBlock = 1024;
  properties->maxThreadsPerMultiProcessor = 2048;
  properties->clockRate = 1'700'000;
  properties->l2CacheSize = 8 << 20;
  return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t* event) {
  *event = new ihipEvent_t;
  ++gpu.live_events;
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event) {
  delete event;
  --gpu.live_events;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  *event = {.milliseconds = gpu.milliseconds};
  gpu.recorded_on.push_back(stream);
  return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  event->is_complete = true;
  return gpu.synchronize_status;
}

hipError_t hipEventElapsedTime(float* ms, hipEvent_t start, hipEvent_t stop) {
  *ms = stop->milliseconds - start->milliseconds;
  return stop->is_complete ? hipSuccess : hipErrorNotReady;
}

TEST_CASE_METHOD(fresh_gpu, "a device's properties become system information, in its units") {
  const wm::system_info system = wm::hip::system_of_device(1);
  CHECK(system.gpu_arch == "gfx90a");
  CHECK(system.gpu_model == "Synthetic GPU");
  CHECK(system.cu_per_gpu == 110.0);
  CHECK(system.max_waves_per_cu == 32.0);
  CHECK(system.max_sclk == 1700.0);
  CHECK(system.gpu_l2 == 8192.0);
  CHECK_FALSE(system.max_mclk.has_value());
  CHECK_THROWS_WITH(wm::hip::system_of_device(2), mentions("no HIP device 2: found 2"));
}

TEST_CASE_METHOD(fresh_gpu, "no device is a count of 0, and another failure is an error") {
  gpu.count_status = hipErrorNoDevice;
  CHECK(wm::hip::device_count() == 0);
  gpu.count_status = hipErrorUnknown;
  CHECK_THROWS_WITH(wm::hip::device_count(), mentions("hipGetDeviceCount failed: hipErrorFromTheFake"));
}

TEST_CASE_METHOD(fresh_gpu, "a scope commits its time in nanoseconds, with what else was added") {
  auto* const stream = reinterpret_cast<hipStream_t>(&gpu);
  for (const float milliseconds : {0.25F, 2.0F}) {
    gpu.milliseconds += 100;
    const wm::hip::timed_launch timed{recorder, "saxpy", stream};
    gpu.milliseconds += milliseconds;
    recorder.add(bytes, 8);
  }
  CHECK(recorder.results().values("saxpy")[0].value() == 2.25e6);
  CHECK(recorder.results().values("saxpy")[1].value() == 16);
  CHECK(gpu.recorded_on == std::vector(4, stream));
  CHECK(gpu.live_events == 0);
}

TEST_CASE_METHOD(fresh_gpu, "a launch that fails leaves nothing behind") {
  const auto launch = [&](auto then) {
    wm::hip::timed_launch timed{recorder, "saxpy"};
    recorder.add(bytes, 8);
    then(timed);
  };
  CHECK_THROWS_WITH(launch([](auto&) { throw wm::error{"the caller's own"}; }), "the caller's own");
  gpu.synchronize_status = hipErrorLaunchFailure;
  launch([](auto&) {});
  CHECK_THROWS_WITH(launch([](auto& timed) { timed.finish(); }), mentions("hipEventSynchronize failed"));
  gpu.synchronize_status = hipSuccess;
  launch([](auto& timed) { timed.finish(); });
  CHECK(recorder.results().dispatches() == 1);
  CHECK(recorder.results().values()[1].value() == 8);
  CHECK(gpu.live_events == 0);
}
