#include "started_runtime.hpp"

#include <support/catch.hpp>

#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/ext/rocprofiler_benchmark.hpp>

#include <sstream>

namespace {

void measured_on_device(benchmark::State& state) {
  using mi300 = wavemeter::gfx942;
  const fake_sdk::launch kernel{.device = static_cast<std::size_t>(state.range(0)),
                                .values = {{"TCC_HIT", 900}, {"TCC_MISS", 100}}};
  for ([[maybe_unused]] auto iteration : state) fake_sdk::run(kernel);
  wavemeter::rocprofiler::measure<mi300>(
      state, {{"hits", mi300::metrics::l2::hit_rate}, {"per wave", mi300::SQ_INSTS_VALU / mi300::SQ_WAVES}},
      [&] { fake_sdk::run(kernel); });
}
BENCHMARK(measured_on_device)->Arg(0)->Arg(test::unknown_gfx90a)->Iterations(3);

TEST_CASE_METHOD(test::runtime,
                 "metrics become a benchmark's counters, and the label says why one is missing") {
  std::ostringstream printed;
  benchmark::ConsoleReporter reporter{benchmark::ConsoleReporter::OO_None};
  reporter.SetOutputStream(&printed);
  reporter.SetErrorStream(&printed);
  benchmark::RunSpecifiedBenchmarks(&reporter, "measured_on_device");
  INFO(printed.str());
  CHECK(printed.str().find(" 3 hits=90 per wave: no dispatch had a non-zero divisor\n") != std::string::npos);
  CHECK(
      printed.str().find(" 3 the launches on GPU 2 (gfx90a) are not counted: the metrics are for gfx942\n") !=
      std::string::npos);
}

}  // namespace
