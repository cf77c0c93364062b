// Hardware counters of a kernel from inside the program, alone and as Google Benchmark counters.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/ext/hip.hpp>
#include <wavemeter/ext/rocprofiler_benchmark.hpp>

#include <hip/hip_runtime.h>

namespace wm = wavemeter;
using gpu = wm::gfx90a;
using metrics = gpu::metrics;

WAVEMETER_ENABLE_MEASURE;

constexpr unsigned blocks = 4096;
float* values = nullptr;

__global__ void scale(float* of) { of[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

void scale_and_wait() {
  scale<<<blocks, 256>>>(values);
  if (hipDeviceSynchronize() != hipSuccess)
    throw wm::error{"the launch failed; is this GPU the one built for?"};
}

void time_scale(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) scale_and_wait();
  wm::rocprofiler::measure<gpu>(state, {{"L2 hit %", metrics::l2::hit_rate}}, scale_and_wait);
}
BENCHMARK(time_scale);

int main(int argc, char** argv) try {
  if (wm::hip::device_count() == 0) {
    fmt::print("There is no GPU here, so there is nothing to count.\n");
    return 0;
  }
  if (hipMalloc(&values, sizeof(float) * blocks * 256) != hipSuccess) throw wm::error{"hipMalloc failed"};

  const auto found = wm::rocprofiler::measure<gpu>({metrics::l2::hit_rate, metrics::fabric::read_bandwidth},
                                                   [&] { scale<<<blocks, 256>>>(values); });
  fmt::print("{:.1f}% L2 hits, {:.0f} GB/s read\n", found.values()[0].value(), found.values()[1].value());

  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
} catch (const wm::error& fault) {
  fmt::print(stderr, "{}\n", fault.what());
  return 1;
}
