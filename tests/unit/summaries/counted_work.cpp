// The roofline of synthetic counts of operations and bytes.

#include <wavemeter/catalog/roofline.hpp>
#include <wavemeter/catalog/work.hpp>
#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/write/svg.hpp>
#include <wavemeter/write/text.hpp>

#include <support/catch.hpp>
#include <support/files.hpp>

namespace wm = wavemeter;

namespace {

wm::work_options round_ceilings() { return {.measured = {{"HBM", 1000}, {"FP32", 10'000}}}; }

wm::roofline_kernel placed(const wm::kernel_work& kernel,
                           const wm::work_options& options = round_ceilings()) {
  return wm::roofline_of_work({kernel}, options).kernels.at(0);
}

std::string why_unbound(const wm::roofline_kernel& kernel) {
  CHECK(kernel.bound.empty());
  return std::string{kernel.percent_of_roof.why()};
}

}  // namespace

TEST_CASE("counted work is bound by its nearest ceiling, the longest kernel first") {
  wm::work_options options = round_ceilings();
  options.measured["mfma f16"] = 100'000;
  const wm::roofline_model model = wm::roofline_of_work(
      {{"triad", 200, 800, 1}, {"gemm", 150'000, 300, 3, "MFMA F16"}, {"poly", 5000, 100, 2}}, options);
  REQUIRE(model.kernels.size() == 3);
  const auto check = [&](std::uint32_t rank, const char* name, const char* bound, double percent) {
    const wm::roofline_kernel& kernel = model.kernels[rank];
    CHECK((kernel.id.value == rank && kernel.name == name && kernel.bound == bound));
    CHECK(kernel.memory_bound == (kernel.bound == "HBM"));
    CHECK(kernel.percent_of_roof.value() == percent);
    CHECK(kernel.percent_of_roof.note().empty());
  };
  check(0, "gemm", "MFMA F16", 50);
  check(1, "poly", "VALU F32", 25);
  check(2, "triad", "HBM", 80);
  CHECK(model.kernels[0].points.at(0).intensity.value() == 500);
  CHECK(model.kernels[0].points.at(0).bandwidth.value() == 100);
  CHECK(model.compute.size() == 2);
  CHECK_THAT(wm::roofline_svg(model), mentions("#0 gemm") && mentions("HBM 1,000 GB/s (measured)"));
  CHECK_THAT(fmt::format("{}", model), mentions("800.00") && mentions("GFLOP/s against FLOP/byte"));
}

TEST_CASE("counted work has the theoretical ceilings of a profile of the same system") {
  const wm::any_profile profile = wm::load(test::source_folder() / "tests/stored/workloads/sample");
  const wm::roofline_model expected = wm::roofline(profile, {.data_types = {"FP64", "BF16", "I8"}});
  REQUIRE(expected.compute.size() == 4);
  for (const wm::ceiling& level : expected.memory) {
    for (const wm::ceiling& pipeline : expected.compute) {
      const wm::roofline_model found = wm::roofline_of_work(
          {{"k", 1, 1, 1}}, {.system = profile.system(), .pipeline = pipeline.name, .level = level.name});
      CHECK(found.memory.at(0).rate.value() == level.rate.value());
      CHECK(found.compute.at(0).rate.value() == pipeline.rate.value());
      CHECK_FALSE(found.compute.at(0).measured);
      CHECK((found.operation == "OP") == (pipeline.name == "MFMA I8"));
    }
  }
}

TEST_CASE("counted work above its roof has a note") {
  CHECK_THAT(std::string{placed({"k", 1, 1500, 1}).percent_of_roof.note()},
             mentions("above the roof") && mentions("pipeline may be wrong"));
}

TEST_CASE("a ceiling that is unknown is said, and leaves the bound open") {
  const wm::kernel_work kernel{"k", 100, 10, 1};
  const wm::system_info from_hip{.gpu_arch = "gfx90a", .cu_per_gpu = 104, .max_sclk = 1700, .max_mclk = 1600};
  CHECK_THAT(why_unbound(placed(kernel, {.system = from_hip})),
             mentions("HBM ceiling is unknown") && mentions("hbm_bw"));
  CHECK_THAT(wm::to_text(wm::roofline_of_work({kernel}, {.system = from_hip})),
             mentions("n/a in #0: the HBM ceiling"));
  CHECK(placed(kernel, {.system = from_hip, .measured = {{"HBM", 20}}}).percent_of_roof.value() == 50);
  CHECK_THAT(why_unbound(placed(kernel, {.system = wm::system_of_gpu("MI210"), .pipeline = "FP8"})),
             mentions("not on this arch"));
  const wm::system_info other{.gpu_arch = "gfx1100", .cu_per_gpu = 96, .max_sclk = 2500, .hbm_bw = 960};
  CHECK_THAT(why_unbound(placed(kernel, {.system = other})), mentions("no figures for gfx1100"));
  CHECK(placed({"copy", 0, 480, 1}, {.system = other}).percent_of_roof.value() == 50);
}

TEST_CASE("counted work with zeros or unknown figures has no made-up values") {
  CHECK(placed({"in registers", 100, 0, 1}).bound == "VALU F32");
  CHECK_FALSE(placed({"in registers", 100, 0, 1}).points.at(0).intensity);
  CHECK(placed({"idle", 0, 0, 1}).bound.empty());
  CHECK_THAT(why_unbound(placed({"instant", 1, 1, 0})), mentions("no time"));
  CHECK_THAT(why_unbound(placed({.name = "uncounted", .bytes = 1, .nanoseconds = 1})),
             mentions("operations are unknown"));
}

TEST_CASE("mistakes in counted work are errors") {
  const wm::kernel_work kernel{"k", 1, 1, 1};
  CHECK_THROWS_WITH(placed({"k", -1, 1, 1}), mentions("operations of k are negative"));
  CHECK_THROWS_WITH(placed(kernel, {.pipeline = "float"}), mentions("it has VALU F32"));
  CHECK_THROWS_WITH(placed(kernel, {.level = "L3"}), mentions("it has HBM, L2"));
  CHECK_THROWS_WITH(placed(kernel, {.measured = {{"DRAM", 1}}}), mentions("no ceiling 'DRAM'"));
  CHECK_THROWS_WITH(placed(kernel, {.measured = {{"HBM", 0}}}), mentions("not a positive number"));
  CHECK_THROWS_WITH(placed(kernel, {.measured = {{"FP32", 1}, {"VALU F32", 2}}}), mentions("twice"));
}

TEST_CASE("a recorder's totals are its kernels' work, unless a launch lacks a value") {
  using counts = wm::schema<"counts", "FLOPS", "BYTES">;
  constexpr auto flops = counts::counter<"FLOPS">;
  constexpr auto bytes = counts::counter<"BYTES">;
  wm::recorder<counts> recorder{{wm::sum(counts::Duration), wm::sum(bytes), wm::sum(flops)}};
  recorder.kernel("never launched");
  for (const char* kernel : {"whole", "whole", "partial"})
    recorder.commit(kernel, wm::record{flops = 5, bytes = 3, counts::Duration = 2});
  recorder.commit("partial", wm::record{flops = 5, counts::Duration = 2});
  const std::vector<wm::kernel_work> work =
      wm::work_of(wm::summary::deserialize(recorder.results().serialize()));
  REQUIRE(work.size() == 2);
  CHECK((work[0].name == "whole" && work[0].operations == 10 && work[0].bytes == 6 &&
         work[0].nanoseconds == 4));
  CHECK((work[1].operations == 10 && !work[1].bytes));
  CHECK_THROWS_WITH(wm::work_of(recorder.results(), "IOPS"), mentions("the formula sum(IOPS)"));
}
