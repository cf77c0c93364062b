// `measure` against the fake SDK. The values are synthetic.

#include "started_runtime.hpp"

#include <support/catch.hpp>

#include <wavemeter/arch/gfx908.hpp>
#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/ext/rocprofiler.hpp>
#include <wavemeter/parse/formula.hpp>

#include <thread>

WAVEMETER_ENABLE_MEASURE;

namespace {

namespace wm = wavemeter;
using gpu = wm::gfx942;
using wm::rocprofiler::measure;

/// Five counters of the L2, so two passes.
const std::vector<wm::typed_formula<gpu>>& two_passes() {
  static const std::vector<wm::typed_formula<gpu>> formulas{
      gpu::metrics::l2::hit_rate, wm::sum(gpu::TCC_REQ + gpu::TCC_READ + gpu::TCC_WRITE)};
  return formulas;
}

fake_sdk::launch l2_work(double hits, double misses, std::size_t device = 0) {
  return {.device = device,
          .values = {
              {"TCC_HIT", hits}, {"TCC_MISS", misses}, {"TCC_REQ", 400}, {"TCC_READ", 20}, {"TCC_WRITE", 1}}};
}

bool says(const wm::summary& found, std::string_view words) {
  return wm::detail::join(found.warnings(), "\n").find(words) != std::string::npos;
}

TEST_CASE_METHOD(test::runtime, "the body runs once per pass, and nothing else is counted") {
  fake_sdk::run(l2_work(1, 999));
  int runs = 0;
  const wm::summary found = measure<gpu>(two_passes(), [&] {
    ++runs;
    fake_sdk::run(l2_work(900, 100));
  });
  CHECK(runs == 2);
  CHECK_FALSE(fake_sdk::is_counting());
  CHECK(found.kernels() == std::vector<std::string>{"scale(float*, int)"});
  CHECK(found.dispatches() == 1);
  CHECK(found.values()[0].value() == 90);
  CHECK(found.values()[1].value() == 421);
  CHECK_FALSE(found.values()[0].launches());
}

TEST_CASE_METHOD(test::runtime, "runs are joined per GPU, whatever threads launch and however records come") {
  fake_sdk::suffer({.records_are_shuffled = GENERATE(false, true)});
  const std::vector<wm::typed_formula<gpu>> formulas{
      wm::sum(gpu::TCC_HIT),
      wm::max(gpu::TCC_HIT + gpu::TCC_MISS + gpu::TCC_REQ + gpu::TCC_READ - 2 * gpu::TCC_WRITE),
      wm::runtime("SUM(GPU_ID)")};
  const wm::summary found = measure<gpu>(formulas, [] {
    const auto launch_on = [](std::size_t device) {
      for (int i = 1; i <= 20; ++i) {
        const double n = i + 100.0 * static_cast<double>(device);
        fake_sdk::run(
            {.device = device,
             .values = {
                 {"TCC_HIT", n}, {"TCC_MISS", n}, {"TCC_REQ", n}, {"TCC_READ", n}, {"TCC_WRITE", 2 * n}}});
      }
    };
    std::thread other{launch_on, test::second_mi300x};
    launch_on(0);
    other.join();
  });
  CHECK(found.dispatches() == 40);
  CHECK(found.values()[0].value() == 2 * 210 + 2000);
  CHECK(found.values()[1].value() == 0);
  CHECK(found.values()[2].value() == 20 * 1 + 20 * 2);
}

TEST_CASE_METHOD(test::runtime,
                 "channels, accumulators, launch fields and the agent's figures reach the formulas") {
  const fake_sdk::launch kernel{.grid = 4096,
                                .lds = 512,
                                .arch_vgprs = 48,
                                .nanoseconds = 777,
                                .values = {{"TCC_HIT[0]", 1},
                                           {"TCC_HIT[99]", 50},
                                           {"SQ_LEVEL_WAVES_ACCUM", 6000},
                                           {"SQ_LEVEL_WAVES", 7},
                                           {"SQC_DCACHE_INFLIGHT_LEVEL_ACCUM", 33}}};
  const wm::summary found =
      measure<gpu>({gpu::TCC_HIT[99], gpu::TCC_HIT_sum, gpu::SQ_LEVEL_WAVES_ACCUM + gpu::SQ_LEVEL_WAVES,
                    gpu::SQC_DCACHE_INFLIGHT_LEVEL_ACCUM, gpu::Duration, gpu::Grid_Size / gpu::Workgroup_Size,
                    gpu::LDS_Per_Workgroup + gpu::Arch_VGPR, wm::spec::cu_per_gpu + wm::spec::total_l2_chan},
                   [&] { fake_sdk::run(kernel); });
  std::vector<double> values;
  for (const wm::result& value : found.values()) values.push_back(value.value());
  CHECK(values == std::vector<double>{50, 51, 6007, 33, 777, 16, 560, 304 + 128});
}

TEST_CASE_METHOD(test::runtime, "a figure from the GPU table is named only if a formula reads one") {
  const auto body = [] { fake_sdk::run(l2_work(9, 1)); };
  CHECK(measure<gpu>({gpu::TCC_HIT / wm::spec::cu_per_gpu}, body).warnings().empty());
  CHECK(says(measure<gpu>({gpu::TCC_HIT / wm::spec::hbm_bw}, body), "hbm_bw 5324.8"));
}

TEST_CASE_METHOD(test::runtime, "a GPU that no table knows tells its channels through a counter") {
  using old = wm::gfx90a;
  const wm::summary found = measure<old>({wm::spec::total_l2_chan, old::TCC_EA0_RDREQ[31]}, [] {
    fake_sdk::run(
        {.device = test::unknown_gfx90a, .values = {{"TCC_EA0_RDREQ[0]", 1}, {"TCC_EA0_RDREQ[31]", 5}}});
  });
  CHECK(found.values()[0].value() == 32);
  CHECK(found.values()[1].value() == 5);
}

TEST_CASE_METHOD(test::runtime, "a duration is the median of the runs, and needs no counter in a formula") {
  std::vector<std::uint64_t> times{9000, 100, 300};
  const auto body = [&] {
    fake_sdk::run({.nanoseconds = times.back()});
    times.pop_back();
  };
  const auto three_passes =
      gpu::SQ_LEVEL_WAVES_ACCUM + gpu::SQ_IFETCH_LEVEL_ACCUM + gpu::SQ_INST_LEVEL_LDS_ACCUM;
  CHECK(measure<gpu>({gpu::Duration, three_passes}, body).values()[0].value() == 300);
  times = {42};
  CHECK(measure<gpu>({gpu::Duration}, body).values()[0].value() == 42);
  times = {0};
  const wm::summary untimed = measure<gpu>({gpu::Duration}, body);
  CHECK_FALSE(untimed.values()[0]);
  CHECK(says(untimed, "no times for 1 launch"));
}

TEST_CASE_METHOD(test::runtime, "launches that differ between the runs are said") {
  std::uint32_t grid = 1024;
  const wm::summary found = measure<gpu>(two_passes(), [&] {
    fake_sdk::run(l2_work(900, 100));
    fake_sdk::run({.grid = grid *= 2});
  });
  CHECK(found.dispatches() == 2);
  CHECK(says(found, "not every run repeated 1 launch"));
  CHECK(says(found, "the first run lacks 1 launch"));
}

TEST_CASE_METHOD(test::runtime, "where nothing can be counted, the body runs once and the values say why") {
  const auto why = [](std::size_t device, const wm::rocprofiler::measure_options& options = {}) {
    int runs = 0;
    const wm::summary found =
        measure<gpu>(two_passes(), [&] { ++runs, fake_sdk::run(l2_work(1, 1, device)); }, options);
    CHECK(runs == 1);
    CHECK(says(found, found.values()[0].why()));
    return std::string{found.values()[1].why()};
  };
  CHECK(why(test::unknown_gfx90a) ==
        "the launches on GPU 2 (gfx90a) are not counted: the metrics are for gfx942");
  CHECK(why(0, {.kernels = [](std::string_view name) { return name != "scale(float*, int)"; }}) ==
        "no kernel that the filter accepts was launched");
  CHECK(why(0, {.kernels = [](std::string_view) -> bool { throw 1; }}) ==
        "some launches are not counted: unknown error");
  fake_sdk::suffer({.another_tool_counts = true});
  CHECK(why(0).starts_with("rocprofiler-sdk cannot count while another tool does"));
}

TEST_CASE_METHOD(test::runtime, "panels come from the first GPU that has metrics, and the others are named") {
  const wm::summary found = wm::rocprofiler::measure_panels({"l2.hit_rate"}, [] {
    for (const std::size_t device : {test::radeon, test::unknown_gfx90a, test::second_mi300x})
      fake_sdk::run(l2_work(static_cast<double>(device), 6, device));
  });
  CHECK(wm::to_report(found).find("l2.hit_rate")->value() == 25);
  CHECK(says(found, "GPU 3 (gfx1036) are not counted: wavemeter has no metrics"));
  CHECK(says(found, "GPU 1 (gfx942) are not counted: it is unlike GPU 2"));
}

TEST_CASE_METHOD(test::runtime, "where no panel could be counted, the result can still be read and merged") {
  const auto on = [](std::size_t device) {
    return wm::rocprofiler::measure_panels({"2", "4", "advice"},
                                           [=] { fake_sdk::run(l2_work(9, 1, device)); });
  };
  const wm::summary blank = wm::summary::deserialize(on(test::radeon).serialize());
  CHECK(says(blank, "wavemeter has no metrics for its arch"));
  const wm::report empty = wm::to_report(blank);
  CHECK(empty.system.gpu_arch.empty());
  REQUIRE(empty.find("l2.hit_rate") != nullptr);
  CHECK_FALSE(*empty.find("l2.hit_rate"));
  CHECK(wm::advise(blank).kernels.empty());
  CHECK(wm::roofline(blank).kernels.empty());

  for (auto [total, part] : {std::pair{blank, on(0)}, std::pair{on(0), blank}}) {
    total.merge(part);
    CHECK(wm::to_report(total).find("l2.hit_rate")->value() == 90);
    CHECK(says(total, "wavemeter has no metrics for its arch"));
  }
}

TEST_CASE_METHOD(test::runtime, "what a release cannot count is said, and costs no other metric") {
  using old = wm::gfx908;
  const wm::summary found = measure<old>({old::SQ_LEVEL_WAVES_ACCUM, old::SQ_INSTS_BRANCH}, [] {
    fake_sdk::run({.device = test::mi100, .values = {{"SQ_INSTS_BRANCH", 12}}});
  });
  CHECK(found.values()[0].cause() == wm::missing_cause::not_collected);
  CHECK(found.values()[1].value() == 12);
  CHECK(says(found, "cannot count what 1 metric needs on gfx908"));

  fake_sdk::suffer({.refused = "TCC_ATOMIC"});
  const wm::summary rest =
      measure<gpu>({gpu::metrics::l2::hit_rate, gpu::TCC_ATOMIC}, [] { fake_sdk::run(l2_work(3, 1)); });
  CHECK(rest.values()[0].value() == 75);
  CHECK_FALSE(rest.values()[1]);
  CHECK(says(rest, "refuses to count TCC_ATOMIC"));
}

TEST_CASE_METHOD(test::runtime,
                 "records that come too late are given up on, and never reach a later measurement") {
  fake_sdk::suffer({.records_are_held = true});
  const wm::summary lost = measure<gpu>(two_passes(), [] { fake_sdk::run(l2_work(1, 999)); },
                                        {.patience = std::chrono::milliseconds{1}});
  CHECK_FALSE(lost.values()[0]);
  CHECK(says(lost, "2 launches never arrived"));
  const wm::summary next = measure<gpu>(two_passes(), [] {
    fake_sdk::run(l2_work(900, 100));
    fake_sdk::suffer({});
  });
  CHECK(next.values()[0].value() == 90);
}

TEST_CASE_METHOD(test::runtime, "mistakes and the body's exceptions reach the caller, and end the counting") {
  bool has_run = false;
  CHECK_THROWS_AS(measure<gpu>({wm::runtime("TCC_HITS")}, [&] { has_run = true; }), wm::error);
  CHECK_THROWS_AS(wm::rocprofiler::measure_panels({"no such panel"}, [&] { has_run = true; }), wm::error);
  CHECK_FALSE(has_run);
  CHECK_THROWS_AS(measure<gpu>(two_passes(), [] { measure<gpu>(two_passes(), [] {}); }), wm::error);
  CHECK_THROWS_AS(
      measure<gpu>(two_passes(), [] { fake_sdk::run(l2_work(1, 999)), throw std::range_error{""}; }),
      std::range_error);
  CHECK_FALSE(fake_sdk::is_counting());
  CHECK(measure<gpu>(two_passes(), [] { fake_sdk::run(l2_work(900, 100)); }).values()[0].value() == 90);
}

TEST_CASE_METHOD(test::runtime, "threads that measure take turns") {
  const auto hit_rate = [](double hits) {
    return measure<gpu>(two_passes(), [=] { fake_sdk::run(l2_work(hits, 100 - hits)); })
        .values()[0]
        .value_or(0);
  };
  double other = 0;
  std::thread thread{[&] { other = hit_rate(20); }};
  const double own = hit_rate(70);
  thread.join();
  CHECK(own == 70);
  CHECK(other == 20);
}

}  // namespace
