#include <wavemeter/wavemeter.hpp>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

wm::profile<gpu> open_profile(const char* path);

int main(int /*argc*/, char** argv) {
  const auto profile = open_profile(argv[1]);
  auto copies = profile.dispatches() | wm::views::kernel_named("vecCopy") | ranges::views::drop(1);
  fmt::print("{}\n", wm::evaluate(gpu::metrics::l2::hit_rate, copies).value());
  fmt::print("{}\n", wm::evaluate(wm::max(gpu::SQ_INSTS_VALU / gpu::SQ_WAVES), copies).value());
  fmt::print("{}\n", wm::evaluate(wm::formula<gpu>{"MEDIAN(TCC_HIT[3] / Duration)"}, copies).value());
  fmt::print("{}", wm::to_csv(wm::analyze(profile)));
}
