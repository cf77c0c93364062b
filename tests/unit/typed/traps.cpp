// Ways in which the library's users once got a wrong number without a word.

#include <wavemeter/arch/figures.hpp>
#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/arch/gfx940.hpp>
#include <wavemeter/arch/gfx942.hpp>
#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/views/borrow.hpp>
#include <wavemeter/views/evaluate.hpp>

#include <support/catch.hpp>

namespace trap_test {

namespace wm = wavemeter;
using gpu = wm::gfx90a;
using strings = std::vector<std::string>;

TEST_CASE("another recorder's handle is refused where it would mean something else") {
  wm::recorder<gpu> a{{wm::sum(gpu::SQ_WAVES)}};
  wm::recorder<wm::gfx942> b{{wm::sum(wm::gfx942::SQ_WAVES)}};
  b.kernel("y");
  CHECK_THROWS_WITH(b.add(a.counter("SQ_WAVES"), 5), mentions("another recorder"));
  CHECK_THROWS_WITH(b.add(a.counter("SQ_WAVES"), 0, 5), mentions("another recorder"));
  CHECK_THROWS_WITH(b.commit(a.kernel("x")), mentions("another recorder"));

  auto fork = a.fork();
  fork.kernel("only in the fork");
  CHECK_THROWS_WITH(fork.commit(a.kernel("only in the first")), mentions("another recorder"));

  wm::recorder<gpu> like{{wm::max(gpu::SQ_WAVES)}};
  like.kernel("x");
  like.add(a.counter("SQ_WAVES"), 5);
  like.add(wm::counter_handle{a.counter("SQ_WAVES").index}, 2);
  like.commit(a.kernel("x"));
  CHECK(like.results().values("x")[0].value() == 7);
}

TEST_CASE("another arch's system is refused") {
  const wm::system_info mi300x = wm::system_of_gpu("MI300X");
  const auto refusal = mentions("the counters are of gfx90a, but the system is MI300X, of gfx942");
  CHECK_THROWS_WITH(wm::recorder<gpu>({gpu::SQ_WAVES}, {.system = mi300x}), refusal);
  CHECK_THROWS_WITH(wm::record_panels(gpu::info, mi300x), refusal);
  CHECK_THROWS_WITH(wm::record_formulas(gpu::info, {}, {.system = mi300x}), refusal);
  CHECK_THROWS_WITH(wm::borrow<gpu>({}, {.system = mi300x}), refusal);
  CHECK_THROWS_WITH(wm::figures_of<gpu>(mi300x), refusal);

  CHECK(wm::figures_of<wm::gfx940>(mi300x).cu_per_gpu == 304);
  CHECK_NOTHROW(wm::recorder<gpu>({gpu::SQ_WAVES}, {.system = {.gpu_arch = "gfx90a:sramecc+:xnack-"}}));
  CHECK_NOTHROW(wm::recorder<wm::schema<"own", "X">>({wm::spec::cu_per_gpu}, {.system = mi300x}));
}

TEST_CASE("a sum of too few channels keeps its value, and the result and the report say so") {
  wm::any_recorder recorder =
      wm::record_panels(gpu::info, wm::system_of_gpu("MI210"), {.blocks = {"l2.hits", "l2.misses"}});
  for (const std::size_t channels : {2U, 32U}) {
    for (std::size_t i = 0; i < channels; ++i) recorder.add(recorder.counter("TCC_HIT"), i, 10);
    recorder.add(recorder.counter("TCC_MISS"), 1);
    recorder.commit(channels == 2 ? "partial" : "whole");
  }
  const wm::report found =
      wm::to_report(wm::summary::deserialize(recorder.results().serialize()), wm::grouping::kernel);
  CHECK(found.warnings == strings{"TCC_HIT is the sum of only 2 of its 32 channels"});
  CHECK(found.find("l2.hits")->value() == 20);
  CHECK(found.find("l2.hits")->note() == "TCC_HIT is the sum of only some of its channels");
  CHECK(found.find("l2.misses")->note().empty());
  CHECK(found.find("l2.hits", wm::statistic::avg, 1)->note().empty());

  const std::vector<double> hits{10};
  const auto profile = wm::borrow<gpu>({{gpu::TCC_HIT[0], hits}, {gpu::TCC_HIT[1], hits}});
  const wm::evaluation summed = wm::evaluate_all({gpu::TCC_HIT_sum, gpu::TCC_HIT[1]}, profile.dispatches());
  CHECK(summed.values[0].value() == 20);
  CHECK(summed.values[0].note() == found.find("l2.hits")->note());
  CHECK(summed.values[1].note().empty());
  CHECK_THAT(summed.warnings.at(0), mentions("only 2 of up to 32 channels"));
}

TEST_CASE("a recorder of panels groups as it was asked to, or says that it cannot") {
  const auto reported = [](wm::grouping by) {
    wm::any_recorder recorder =
        wm::record_panels(gpu::info, wm::system_of_gpu("MI210"), {.blocks = {"2", "4"}, .by = by});
    for (const char* kernel : {"a", "b"}) recorder.commit(kernel);
    CHECK(wm::to_report(recorder.results(), wm::grouping::none).groups.size() == 1);
    return wm::to_report(wm::summary::deserialize(recorder.results().serialize()));
  };
  CHECK(reported(wm::grouping::kernel).groups.size() == 2);
  CHECK(reported(wm::grouping::none).groups.size() == 1);
  CHECK(reported(wm::grouping::none).tables.back().id == "4.1");
  CHECK_THAT(reported(wm::grouping::gpu).warnings.back(), mentions("the report is not by gpu"));
}

TEST_CASE("the needed counters do not depend on knowing the system") {
  CHECK(wm::recorder<gpu>{{gpu::metrics::valu::utilization}}.needed_counters().size() == 2);
  const wm::any_recorder with = wm::record_panels(gpu::info, wm::system_of_gpu("MI210"));
  const wm::any_recorder without = wm::record_panels(gpu::info, {});
  CHECK(std::ranges::is_permutation(without.needed_counters(), with.needed_counters()));
}

TEST_CASE("two timestamps give an exact duration") {
  constexpr std::uint64_t late = (std::uint64_t{1} << 60U) + 1;
  wm::recorder<gpu> recorder{{gpu::Duration}};
  const auto timed = [&](const std::string& kernel, auto start, auto end) {
    recorder.add(recorder.counter("Start_Timestamp"), start);
    recorder.add(recorder.counter("EndNs"), end);
    recorder.commit(kernel);
    return recorder.results().values(kernel)[0];
  };
  CHECK(timed("integers", late, late + 7).value() == 7);
  CHECK(timed("doubles", 1.5, 4.0).value() == 2.5);
  CHECK_FALSE(timed("backwards", late, late - 7));
  recorder.add(gpu::Duration, 3);
  CHECK(timed("stated", late, late + 7).value() == 3);
  recorder.commit("untimed");
  CHECK_FALSE(recorder.results().values("untimed")[0]);

  const std::vector<std::uint64_t> starts{late, late};
  const std::vector<std::uint64_t> ends{late + 7, late};
  CHECK(wm::evaluate(gpu::Duration, wm::borrow<gpu>({{"Start_Timestamp", starts}, {"End_Timestamp", ends}}))
            .value() == 7);
}

TEST_CASE("whatever reads borrowed memory sees its changes") {
  std::vector<std::uint64_t> times{5};
  const std::vector<std::uint32_t> kernels{0};
  const auto profile = wm::borrow<gpu>({{gpu::Duration, times}}, {.kernel_names = {"k"}, .kernels = kernels});
  for (const double time : {5.0, 9.0}) {
    times[0] = static_cast<std::uint64_t>(time);
    CHECK(profile.dispatches()[0][gpu::Duration] == time);
    CHECK(wm::evaluate(gpu::Duration, profile).value() == time);
    const wm::report listed = wm::analyze(profile, {.blocks = {"0.2"}});
    CHECK(std::ranges::count(listed.tables.at(0).values, time, &wm::result::operator*) == 1);
  }
}

}  // namespace trap_test
