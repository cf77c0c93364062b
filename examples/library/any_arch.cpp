// Each kernel's L2 hit rate, for a profile of whatever arch. Usage: example_any_arch PROFILE

#include <wavemeter/read/load.hpp>
#include <wavemeter/views/adaptors.hpp>
#include <wavemeter/views/evaluate.hpp>
#include <wavemeter/views/visit.hpp>

#include <fmt/format.h>

namespace wm = wavemeter;

int main(int argc, char** argv) try {
  if (argc != 2) throw wm::error{"usage: example_any_arch PROFILE"};
  wm::visit(wm::load(argv[1]), []<class Gpu>(const wm::profile<Gpu>& profile) {
    for (const auto& kernel : profile.dispatches() | wm::views::by_kernel) {
      const wm::result hit_rate = wm::evaluate(Gpu::metrics::l2::hit_rate, kernel);
      fmt::print("{}: {:g}%\n", kernel.name(), hit_rate.value());
    }
  });
} catch (const wm::error& fault) {
  fmt::print(stderr, "{}\n", fault.what());
  return 1;
}
