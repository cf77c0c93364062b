#include <wavemeter/wavemeter.hpp>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

wm::profile<gpu> open_profile(const char* path);

int main(int /*argc*/, char** argv) {
  const auto profile = open_profile(argv[1]);
  auto launches = profile.dispatches() | wm::views::kernel_named(argv[2]) | ranges::views::drop(1) |
                  ranges::views::take(2);
  fmt::print("{}\n", wm::evaluate(gpu::metrics::l2::hit_rate, launches).value());
  fmt::print("{}\n", wm::evaluate(wm::max(gpu::SQ_INSTS_VALU / gpu::SQ_WAVES), launches).value());
  fmt::print("{}\n", wm::evaluate(wm::formula<gpu>{"MEDIAN(TCC_HIT[3] / Duration)"}, launches).value());
  fmt::print("{}", wm::to_csv(wm::analyze(profile)));
}
