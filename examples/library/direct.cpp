// Catalogue metrics over many dispatches, with neither the engine nor Boost. The values are synthetic.

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/eval/direct_recorder.hpp>
#include <wavemeter/write/result_format.hpp>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

int main() {
  wm::direct_recorder<gpu::metrics::l2::hit_rate, wm::max(gpu::Duration)> recorder;
  recorder.commit(wm::record{gpu::TCC_HIT = 900, gpu::TCC_MISS = 100, gpu::Duration = 1200});
  recorder.commit(wm::record{gpu::TCC_HIT = 100, gpu::TCC_MISS = 900, gpu::Duration = 4100});

  const auto [hit_rate, longest] = recorder.values();
  fmt::print("{:.1f}, at worst {}\n", hit_rate, longest);  // 50.0 %, at worst 4100 ns
}
