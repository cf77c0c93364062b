// The HIP calls that ext/hip.hpp makes, defined here in place of the library: a synthetic GPU with a clock,
// whose streams finish their work in order, but only when a test or a wait says so.

#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/ext/hip.hpp>

#include <support/catch.hpp>
#include <unit/typed/allocations.hpp>

#include <array>
#include <map>
#include <optional>

namespace wm = wavemeter;

struct ihipEvent_t {
  float milliseconds = 0;
  hipStream_t stream = nullptr;
  /// Counts the events that were recorded up to this one.
  int serial = 0;
};

namespace {

struct fake_gpu {
  float milliseconds = 0;
  int live_events = 0;
  std::vector<hipStream_t> recorded_on{};
  hipError_t count_status = hipSuccess;
  hipError_t synchronize_status = hipSuccess;
  hipError_t record_status = hipSuccess;
  hipError_t last_error = hipSuccess;
  /// What it has done fails when asked for.
  std::optional<hipStream_t> failed_stream{};
  int creations = 0;
  int most_events = 1 << 20;
  int queries = 0;
  int synchronisations = 0;
  /// By stream: the serial of its last complete event.
  std::map<hipStream_t, int> reached{};

  [[nodiscard]] int recorded() const { return static_cast<int>(recorded_on.size()); }
  void finish(hipStream_t stream) { reached[stream] = recorded(); }
  bool is_complete(hipEvent_t event) { return event->serial <= reached[event->stream]; }
} gpu;

std::array<char, 2> stream_objects{};
auto* const first_stream = reinterpret_cast<hipStream_t>(&stream_objects[0]);
auto* const second_stream = reinterpret_cast<hipStream_t>(&stream_objects[1]);

using work = wm::schema<"work", "BYTES">;
constexpr auto bytes = work::counter<"BYTES">;

struct fresh_gpu {
  fresh_gpu() { gpu = {}; }
  wm::recorder<work> recorder{{wm::sum(work::Duration), wm::sum(bytes)}};
};

/// A launch that takes so many milliseconds, and moves a thousand bytes in each.
void run_launch(auto& timer, std::string_view kernel, float milliseconds, hipStream_t stream = nullptr) {
  auto launch = timer.start(kernel, stream);
  gpu.milliseconds += milliseconds;
  launch.add(bytes, 1000 * milliseconds);
}

void check_totals(const wm::summary& found, std::string_view kernel, double milliseconds) {
  CHECK(found.values(kernel)[0].value() == 1e6 * milliseconds);
  CHECK(found.values(kernel)[1].value() == 1000 * milliseconds);
}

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
  if (gpu.live_events == gpu.most_events) return hipErrorOutOfMemory;
  *event = new ihipEvent_t;
  ++gpu.creations;
  ++gpu.live_events;
  return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event) {
  delete event;
  --gpu.live_events;
  return hipSuccess;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  if (gpu.record_status != hipSuccess) return gpu.record_status;
  gpu.recorded_on.push_back(stream);
  *event = {gpu.milliseconds, stream, gpu.recorded()};
  return hipSuccess;
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  ++gpu.synchronisations;
  gpu.reached[event->stream] = std::max(gpu.reached[event->stream], event->serial);
  return gpu.synchronize_status;
}

hipError_t hipEventQuery(hipEvent_t event) {
  ++gpu.queries;
  if (gpu.failed_stream == event->stream) return hipErrorLaunchFailure;
  if (gpu.is_complete(event)) return hipSuccess;
  return gpu.last_error = hipErrorNotReady;
}

hipError_t hipPeekAtLastError() { return gpu.last_error; }

hipError_t hipGetLastError() { return std::exchange(gpu.last_error, hipSuccess); }

hipError_t hipEventElapsedTime(float* ms, hipEvent_t start, hipEvent_t stop) {
  *ms = stop->milliseconds - start->milliseconds;
  return gpu.is_complete(start) && gpu.is_complete(stop) ? hipSuccess : hipErrorNotReady;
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

TEST_CASE_METHOD(fresh_gpu, "a warm timer neither waits, nor makes events, nor allocates") {
  gpu.recorded_on.reserve(4000);
  wm::hip::timer timer{std::move(recorder), 16};
  const std::string kernel(100, 'k');
  const auto launch_many = [&](int count) {
    for (int i = 0; i < count; ++i) {
      if (i % 10 == 0) gpu.finish(nullptr);
      auto launch = timer.start(kernel);
      gpu.milliseconds += 1;
      for (int part = 0; part < 10; ++part) launch.add(bytes, 100);
    }
  };
  launch_many(1);
  const std::size_t warm = test::allocations();
  launch_many(999);
  const std::size_t after = test::allocations();
  CHECK(after == warm);
  CHECK(gpu.creations == 32);
  CHECK(gpu.synchronisations == 0);
  CHECK(gpu.queries < 1200);
  CHECK(hipGetLastError() == hipSuccess);
  check_totals(timer.results(), kernel, 1000);
}

TEST_CASE_METHOD(fresh_gpu, "launches that finish late and out of order keep their own values") {
  wm::hip::timer timer{std::move(recorder), 3};
  run_launch(timer, "slow", 64, first_stream);
  for (const float milliseconds : {1.0F, 2.0F, 4.0F, 8.0F}) {
    run_launch(timer, "quick", milliseconds, second_stream);
    gpu.finish(second_stream);
  }
  CHECK(timer.results_so_far().kernels() == std::vector<std::string>{"quick"});
  check_totals(timer.results_so_far(), "quick", 15);
  CHECK(gpu.synchronisations == 0);
  check_totals(timer.results(), "slow", 64);
  CHECK(gpu.synchronisations == 1);
}

TEST_CASE_METHOD(fresh_gpu, "launches on two streams may be open together") {
  wm::hip::timer timer{std::move(recorder), 2};
  auto outer = timer.start("outer", first_stream);
  auto inner = timer.start("inner", second_stream);
  CHECK_THROWS_WITH(run_launch(timer, "third", 1), mentions("raise its capacity"));
  gpu.milliseconds += 1;
  outer.add(bytes, 1000);
  inner.add(timer.counter("BYTES"), 3000);
  outer.finish();
  CHECK_THROWS_WITH(outer.add(bytes, 1), mentions("is finished"));
  CHECK_THROWS_WITH(timer.results(), mentions("still open"));
  gpu.milliseconds += 2;
  inner.finish();
  check_totals(timer.results(), "outer", 1);
  check_totals(timer.results(), "inner", 3);
}

TEST_CASE_METHOD(fresh_gpu, "a full timer waits for its oldest launch alone, and loses none") {
  {
    wm::hip::timer timer{std::move(recorder), 4};
    for (int i = 0; i < 10; ++i) run_launch(timer, "k", 1);
    CHECK(gpu.synchronisations == 6);
    CHECK(gpu.queries == 6);
    CHECK(timer.results_so_far().dispatches() == 6);
    check_totals(std::move(timer).release().results(), "k", 10);
  }
  CHECK(gpu.creations == 8);
  CHECK(gpu.live_events == 0);
}

TEST_CASE_METHOD(fresh_gpu, "a timer drops a launch that fails, says so once, and keeps the others") {
  wm::hip::timer timer{std::move(recorder), 2};
  run_launch(timer, "k", 1);
  const auto fail = [&](auto how) {
    auto launch = timer.start("k", first_stream);
    launch.add(bytes, 77);
    how(launch);
  };
  const auto refuse_records = [](auto&) { gpu.record_status = hipErrorInvalidHandle; };
  SECTION("by an exception of the caller's") {
    CHECK_THROWS_WITH(fail([](auto&) { throw wm::error{"the caller's own"}; }), "the caller's own");
  }
  SECTION("at the end of its scope") {
    fail(refuse_records);
    CHECK_THROWS_WITH(run_launch(timer, "k", 1), mentions("hipEventRecord failed"));
    CHECK_THROWS_WITH(timer.results(), mentions("hipEventRecord failed") && mentions("after errors: 1"));
  }
  SECTION("in finish") {
    const auto finish = [&](auto& launch) {
      refuse_records(launch);
      launch.finish();
    };
    CHECK_THROWS_WITH(fail(finish), mentions("hipEventRecord failed"));
  }
  SECTION("on the GPU, while later launches start") {
    fail([](auto&) { gpu.failed_stream = first_stream; });
    run_launch(timer, "other", 1);
    CHECK_THROWS_WITH(timer.results_so_far(), mentions("hipEventQuery failed"));
  }
  SECTION("in the last wait") {
    gpu.finish(nullptr);
    fail([](auto&) { gpu.synchronize_status = hipErrorLaunchFailure; });
    CHECK_THROWS_WITH(timer.results(), mentions("hipEventSynchronize failed"));
  }
  SECTION("by a counter of another recorder") {
    fail([](auto& launch) { launch.add(wm::counter_handle{999}, 1); });
    CHECK_THROWS_WITH(timer.results(), mentions("another recorder"));
  }
  gpu.record_status = gpu.synchronize_status = hipSuccess;
  run_launch(timer, "k", 2);
  run_launch(timer, "k", 4);
  check_totals(timer.results(), "k", 7);
  CHECK(timer.dropped() == 1);
}

TEST_CASE_METHOD(fresh_gpu, "a timer that cannot be made leaves no event behind") {
  CHECK_THROWS_WITH(wm::hip::timer(recorder.fork(), 0), mentions("at least 1"));
  gpu.most_events = 5;
  CHECK_THROWS_WITH(wm::hip::timer{recorder.fork()}, mentions("hipEventCreate failed"));
  CHECK(gpu.live_events == 0);
}

TEST_CASE_METHOD(fresh_gpu, "a timed launch takes launch fields and instances") {
  using queues = wm::schema<"queues", "DEPTH[2]">;
  constexpr auto depth = queues::counter<"DEPTH">;
  wm::hip::timer timer{wm::recorder<queues>{{depth[1], depth, queues::Grid_Size}}};
  auto launch = timer.start("k");
  launch.add(depth[1], 2);
  launch.add(timer.counter("DEPTH"), 0, 5);
  launch.add(queues::Grid_Size, 256);
  launch.finish();
  const std::vector<wm::result> values = timer.results().values();
  CHECK((values[0].value() == 2 && values[1].value() == 7 && values[2].value() == 256));
}
