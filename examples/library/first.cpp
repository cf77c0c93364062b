#include <wavemeter/wavemeter.hpp>
namespace wm = wavemeter;
using gpu = wm::gfx90a;

int main() {
  const auto profile = wm::load<gpu>("build/sample");
  auto gemms = profile.dispatches() | wm::views::kernel_named("gemm") | ranges::views::drop(2);
  fmt::print("{:.1f}% L2 hits\n", wm::evaluate(gpu::metrics::l2::hit_rate, gemms).value());
  fmt::print("{}", wm::analyze(gemms, {.blocks = {"17.1"}}));
}
