// Times a kernel with HIP events, and places it on a roofline by its own counts. The kernel itself evaluates
// a typed expression, on synthetic values. Usage: example_hip_timing [MEMORY_GB_PER_S]

#include <wavemeter/catalog/work.hpp>
#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/ext/hip.hpp>
#include <wavemeter/write/text.hpp>

#include <fmt/format.h>
#include <hip/hip_runtime.h>

#include <string>

namespace wm = wavemeter;

using work = wm::schema<"work", "FLOPS", "BYTES">;
constexpr auto flops = work::counter<"FLOPS">;
constexpr auto bytes = work::counter<"BYTES">;
constexpr unsigned threads = 1U << 24U;

__global__ void intensities(double* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = wm::value_of(wm::round(flops / bytes), wm::record{flops = 64.0 * i, bytes = i % 7});
}

int main(int argc, char** argv) try {
  if (wm::hip::device_count() == 0) {
    fmt::print("There is no GPU here, so there is nothing to time.\n");
    return 0;
  }
  double* out = nullptr;
  if (hipMalloc(&out, threads * sizeof(double)) != hipSuccess) throw wm::error{"hipMalloc failed"};

  wm::hip::timer timer{wm::recorder<work>{{wm::sum(flops), wm::sum(bytes), wm::sum(work::Duration)}}};
  for (int i = 0; i < 100; ++i) {
    auto launch = timer.start("intensities");
    intensities<<<threads / 256, 256>>>(out);
    if (hipGetLastError() != hipSuccess) throw wm::error{"the launch failed; is this GPU the one built for?"};
    launch.add(flops, 2 * threads);
    launch.add(bytes, threads * sizeof(double));
  }

  wm::work_options ceilings{.system = wm::hip::system_of_device(0), .pipeline = "FP64"};
  if (argc > 1) ceilings.measured["HBM"] = std::stod(argv[1]);  // HIP does not know it
  fmt::print("{}", wm::roofline_of_work(wm::work_of(timer.results()), ceilings));
  return hipFree(out) == hipSuccess ? 0 : 1;
} catch (const std::exception& fault) {
  fmt::print(stderr, "{}\n", fault.what());
  return 1;
}
