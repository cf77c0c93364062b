// Metrics of some dispatches of an MI200 profile. Usage: example_profile PROFILE FORMULA

#include <wavemeter/wavemeter.hpp>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

void show(const wm::result& value) {
  if (value) {
    fmt::print("{}\n", *value);
  } else {
    fmt::print("n/a: {}\n", value.why());
  }
}

void show_gemms(const char* path, const char* text_from_a_user) {
  const auto profile = wm::load<gpu>(path);  // another arch's profile: an error
  auto gemms = profile.dispatches() | wm::views::kernel_named("gemm") | wm::views::on(wm::gpu_id{0}) |
               ranges::views::drop(2);  // skip the warm-up

  show(wm::evaluate(gpu::metrics::l2::hit_rate, gemms));  // a catalogue metric: a value, or why not
  constexpr auto valu_per_wave = gpu::SQ_INSTS_VALU / gpu::SQ_WAVES;
  show(wm::evaluate(wm::max(valu_per_wave), gemms));                             // typed operators
  show(wm::evaluate(wm::formula<gpu>{"MAX(SQ_INSTS_VALU / SQ_WAVES)"}, gemms));  // checked when compiled
  show(wm::evaluate(wm::runtime(text_from_a_user), gemms));                      // errors carry the column
  fmt::print("{}", wm::analyze(gemms, {.blocks = {"2", "17.1"}}));
}

int main(int argc, char** argv) try {
  if (argc != 3) throw wm::error{"usage: example_profile PROFILE FORMULA"};
  show_gemms(argv[1], argv[2]);
} catch (const wm::error& fault) {
  fmt::print(stderr, "{}\n", fault.what());
  return 1;
}
