// Times a kernel with HIP events. The kernel itself evaluates a typed expression, on synthetic values.

#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/ext/hip.hpp>

#include <hip/hip_runtime.h>

#include <iostream>

namespace wm = wavemeter;

using traffic = wm::schema<"traffic", "BYTES", "REQUESTS">;
constexpr auto bytes = traffic::counter<"BYTES">;
constexpr auto requests = traffic::counter<"REQUESTS">;
constexpr unsigned threads = 1U << 20U;

__global__ void request_sizes(double* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = wm::value_of(wm::round(bytes / requests), wm::record{bytes = 64.0 * i, requests = i % 7});
}

int main() try {
  if (wm::hip::device_count() == 0) {
    std::cout << "There is no GPU here, so there is nothing to time.\n";
    return 0;
  }
  double* out = nullptr;
  if (hipMalloc(&out, threads * sizeof(double)) != hipSuccess) throw wm::error{"hipMalloc failed"};

  wm::recorder<traffic> recorder{
      {wm::median(traffic::Duration), bytes / traffic::Duration / wm::spec::cu_per_gpu},
      {.system = wm::hip::system_of_device(0)}};
  for (int i = 0; i < 100; ++i) {
    const wm::hip::timed_launch timed{recorder, "request_sizes"};
    request_sizes<<<threads / 256, 256>>>(out);
    if (hipGetLastError() != hipSuccess) throw wm::error{"the launch failed; is this GPU the one built for?"};
    recorder.add(bytes, threads * sizeof(double));
  }

  const std::vector<wm::result> values = recorder.results().values();
  std::cout << values[0].value() << " ns, " << values[1].value() << " GB/s a CU\n";
  return hipFree(out) == hipSuccess ? 0 : 1;
} catch (const wm::error& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
