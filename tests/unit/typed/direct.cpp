// Metrics as templates: on one record, from literals, with units, and in the direct recorder.

#include <wavemeter/arch/gfx906.hpp>
#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/eval/direct_recorder.hpp>
#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/expr/expr.hpp>
#include <wavemeter/views/borrow.hpp>
#include <wavemeter/views/evaluate.hpp>
#include <wavemeter/write/result_format.hpp>

#include <support/catch.hpp>

#include <cmath>
#include <random>

#include "allocations.hpp"

namespace direct_test {

namespace wm = wavemeter;
using gpu = wm::gfx90a;
using metrics = gpu::metrics;

constexpr double nothing = std::numeric_limits<double>::quiet_NaN();
constexpr wm::record l2{gpu::TCC_HIT = 30, gpu::TCC_MISS = 10, gpu::TCC_REQ = 40, gpu::Duration = 64};

static_assert(wm::value_of(100 - metrics::l2::hit_rate, l2) == 25);
static_assert(wm::value_of(metrics::l2::hits, l2) == 30);
static_assert(wm::value_of(metrics::l2::hits, wm::record{gpu::TCC_HIT = 30, wm::spec::denom = 3}) == 10);
static_assert(wm::value_of(metrics::l2::bandwidth_utilization, l2, {.max_sclk = 1000, .total_l2_chan = 2}) ==
              31.25);
static_assert(wm::value_of(metrics::l2::bandwidth_utilization == wm::none, l2, {.max_sclk = 1000}) == 1);
static_assert(wm::value_of(metrics::fabric::hbm_peak_bandwidth, l2,
                           {.max_mclk = 1000, .num_hbm_channels = 2}) == 64);
static_assert(wm::value_of(metrics::channel::overall_hit_rate, l2) == 75);
// gfx906's second interface is only tested against None, so a record may leave it out.
static_assert(wm::value_of(wm::gfx906::metrics::fabric::reads, wm::record{wm::gfx906::TCC_EA0_RDREQ = 5}) ==
              5);
static_assert(wm::value_of(wm::gfx906::metrics::fabric::reads,
                           wm::record{wm::gfx906::TCC_EA0_RDREQ = 5, wm::gfx906::TCC_EA1_RDREQ = 2}) == 7);

template <class Found, class Expected>
constexpr bool are_one_type(const Found& /*found*/, const Expected& /*expected*/) {
  return std::is_same_v<Found, Expected>;
}
static_assert(are_one_type(wm::expr<gpu, "SQ_INSTS_VALU / SQ_WAVES">, gpu::SQ_INSTS_VALU / gpu::SQ_WAVES));
static_assert(are_one_type(
    wm::expr<gpu, "MAX(l2.hit_rate) * $numCU">,
    wm::detail::typed::with_keys_in_types<wm::max(metrics::l2::hit_rate) * wm::spec::cu_per_gpu>()));
static_assert(are_one_type(wm::expr<gpu, "EndNs - BeginNs if TCC_EA_RDREQ_sum != None else -1">,
                           wm::where(gpu::TCC_EA0_RDREQ != wm::none, gpu::Duration, -wm::expr<gpu, "1">)));
static_assert(wm::reduced_expression<decltype(wm::expr<gpu, "$kernelBusyCycles + $hbmBandwidth">)>);
static_assert(wm::value_of(wm::expr<gpu, "10 < TCC_HIT < TCC_REQ">, l2) == 1);
static_assert(wm::value_of(wm::expr<gpu, "2 ** -2 + MOD(-7, 4) + MIN(TCC_HIT, 50, TCC_MISS)">, l2) == 11.25);
static_assert(wm::value_of(wm::expr<gpu, "1.2345678901234567e-300">, l2) == 1.2345678901234567e-300);
static_assert(wm::value_of(wm::expr<gpu, "channel.hit_rate[2]">,
                           wm::record{gpu::TCC_HIT[2] = 1, gpu::TCC_MISS[2] = 3}) == 25);

using own = wm::schema<"own", "ITEMS">;
static_assert(wm::value_of(wm::expr<own, "ITEMS / 2">, wm::record{own::counter<"ITEMS"> = 8}) == 4);

constexpr auto line = wm::with_unit<"bytes/request">(128);
static_assert(wm::dimension_of(gpu::SQ_WAVES) == wm::dimension{.count = 1});
static_assert(wm::dimension_of(gpu::SQ_LEVEL_WAVES_ACCUM / gpu::GRBM_GUI_ACTIVE) ==
              wm::dimension_of(metrics::wave::occupancy));
static_assert(wm::dimension_of(metrics::l2::hit_rate) == wm::dimension{});
static_assert(wm::dimension_of(metrics::wave::cycles) == wm::dimension{.cycles = 1, .denom = -1});
static_assert(wm::dimension_of(gpu::Duration * wm::spec::max_sclk) == wm::dimension{.cycles = 1});
static_assert(wm::dimension_of(wm::check_units(line * gpu::TCC_MISS / gpu::Duration +
                                               metrics::l2::bandwidth)) ==
              wm::dimension{.bytes = 1, .time = -1});
static_assert(!wm::dimension_of(own::counter<"ITEMS"> * gpu::Duration));
static_assert(!wm::dimension_of(wm::max(gpu::SQ_WAVES + gpu::Duration) / 2));

TEST_CASE("a metric that is chosen at run time has its value on a record, or NaN for what that lacks") {
  std::vector<double> values;
  for (auto metric : {metrics::l2::hit_rate, metrics::l2::misses, metrics::wave::instructions})
    values.push_back(wm::value_of(metric, l2));
  CHECK((values[0] == 75 && values[1] == 10 && std::isnan(values[2])));

  const wm::record channels{gpu::TCC_HIT[0] = 1, gpu::TCC_MISS[0] = 3, gpu::TCC_HIT[1] = 3,
                            gpu::TCC_MISS[1] = 1};
  for (std::size_t channel = 0; channel < 2; ++channel)
    CHECK(wm::value_of(metrics::channel::hit_rate.at(channel), channels) == (channel == 0 ? 25 : 75));
  CHECK(wm::value_of(metrics::channel::hit_rate[1] - metrics::l2::hit_rate, channels) == 25);
  auto scaled = values[1] * wm::with_unit<"%">(metrics::l2::hit_rate) / wm::spec::cu_per_gpu;
  CHECK(wm::value_of(scaled, channels, {.cu_per_gpu = 100}) == 5);
}

TEST_CASE("a result knows its unit, and prints with it") {
  const std::vector<double> hits{30, 0};
  const std::vector<double> misses{10, 20};
  const auto profile =
      wm::borrow<gpu>({{gpu::TCC_HIT, hits}, {gpu::TCC_MISS, misses}, {gpu::Duration, misses}});
  const auto printed = [&](const wm::typed_formula<gpu>& formula) {
    return fmt::format("{:.1f}", wm::evaluate(formula, profile, {.per = wm::normalization::per_second}));
  };
  CHECK(printed(metrics::l2::hit_rate) == "50.0 %");
  CHECK(printed(wm::min(metrics::l2::hit_rate)) == "0.0 %");
  CHECK(printed(wm::runtime("100 - MAX(l2.hit_rate)")) == "25.0 %");
  CHECK(printed(metrics::l2::hit_rate / 100) == "0.5");
  CHECK(printed(wm::median(gpu::Duration)) == "15.0 ns");
  CHECK(printed(metrics::l2::hits) == "1000000000.0 requests per second");
  CHECK(printed(wm::with_unit<"bytes">(line * gpu::TCC_MISS) / gpu::Duration) == "128.0 GB/s");
  CHECK(printed(metrics::l2::bandwidth) == "n/a (counter TCC_REQ_sum was not collected)");

  const wm::analyze_options options{.blocks = {"2", "7"}, .time = wm::time_unit::us};
  const wm::summary stored = wm::summary::deserialize(wm::summarize(profile, options).serialize());
  for (const wm::report& found : {wm::analyze(profile, options), wm::to_report(stored)}) {
    CHECK(fmt::format("{}", *found.find("kernel.duration")) == "0.015 us");
    CHECK(found.find("l2.hit_rate", wm::statistic::percent_of_peak)->unit() == "%");
  }
}

template <auto... Formulas>
struct both_recorders {
  wm::direct_recorder<Formulas...> direct{wm::figures_of<gpu>(system)};
  wm::recorder<gpu> engine{{Formulas...}, {.system = system}};

  static inline const wm::system_info system{.cu_per_gpu = 104, .num_xcd = 1};

  void check(const wm::direct_recorder<Formulas...>& found) {
    const std::vector<wm::result> expected = engine.results().values();
    const auto values = found.values();
    CHECK(found.dispatches() == engine.results().dispatches());
    for (std::size_t i = 0; i < expected.size(); ++i) {
      CAPTURE(i, *values.at(i), *expected[i]);
      CHECK(values.at(i).why() == expected[i].why());
      CHECK(values.at(i).note() == expected[i].note());
      CHECK(values.at(i).unit() == expected[i].unit());
      if (expected[i]) CHECK(std::abs(*values.at(i) - *expected[i]) <= 1e-12 * std::abs(*expected[i]));
    }
  }
};

TEST_CASE("a direct recorder gives what the engine does, whole or merged from parts") {
  const unsigned count = GENERATE(0U, 1U, 2U, 300U);
  const unsigned one_missing_in = GENERATE(3U, 1'000'000U);
  std::mt19937 random{count + 4};
  const auto some = [&] {
    return count > 2 && random() % one_missing_in == 0 ? nothing : static_cast<double>(1 + random() % 50);
  };
  both_recorders<metrics::l2::hit_rate, metrics::l2::bandwidth, metrics::valu::utilization,
                 metrics::cu::count, gpu::TCC_READ[1] / (gpu::SQ_WAVES - 1),
                 wm::max(gpu::Duration) - wm::min(gpu::Duration), wm::avg(metrics::l2::hit_rate),
                 wm::sum(gpu::TCC_HIT) / wm::sum(1), wm::count(gpu::SQ_WAVES), wm::std_dev(gpu::TCC_REQ),
                 wm::pooled(gpu::SQ_WAVES / gpu::Duration) * wm::spec::cu_per_gpu,
                 wm::expr<gpu, "SUM(SQ_WAVES if SQ_WAVES > 25 else 0)">>
      recorders;
  std::array parts{recorders.direct, recorders.direct};
  for (unsigned i = 0; i < count; ++i) {
    const wm::record values{gpu::TCC_HIT = some(),        gpu::TCC_MISS = some(),
                            gpu::TCC_REQ = some(),        gpu::TCC_READ[0] = some(),
                            gpu::Duration = some(),       gpu::TCC_READ[1] = some(),
                            gpu::SQ_WAVES = some(),       gpu::SQ_ACTIVE_INST_VALU = some(),
                            gpu::GRBM_GUI_ACTIVE = some()};
    const std::size_t before = test::allocations();
    recorders.direct.commit(values);
    parts.at(random() % 2).commit(values);
    REQUIRE(test::allocations() == before);
    recorders.engine.commit("kernel", values);
  }
  recorders.check(recorders.direct);
  decltype(recorders.direct) merged;
  static_assert(std::is_trivially_copyable_v<decltype(merged)>);
  for (const auto& part : parts) merged.merge(part);
  if (count > 0) recorders.check(merged);
}

TEST_CASE("a direct recorder says why a value is missing or doubtful, as the engine does") {
  both_recorders<metrics::l2::hit_rate, metrics::l2::bandwidth, gpu::SQ_WAVES / gpu::TCC_MISS, gpu::SQ_INSTS,
                 gpu::SQ_WAVES / wm::spec::max_sclk, wm::max(gpu::SQ_WAVES * wm::spec::max_sclk),
                 wm::max(gpu::SQ_INSTS)>
      recorders;
  const wm::record values{gpu::TCC_HIT[0] = 1,    gpu::TCC_HIT[1] = 2, gpu::TCC_MISS = 0,
                          gpu::TCC_REQ = 1,       gpu::SQ_WAVES = 1,   gpu::SQ_INSTS = nothing,
                          gpu::Duration = nothing};
  recorders.direct.commit(values);
  recorders.engine.commit("kernel", values);
  recorders.check(recorders.direct);
  CHECK(fmt::format("{}", recorders.direct.values()[0]) ==
        "100 % (TCC_HIT is the sum of only some of its channels)");

  decltype(recorders.direct) other{{.cu_per_gpu = 110}};
  other.commit(values);
  CHECK_THROWS_WITH(other.merge(recorders.direct), mentions("figures differ"));
}

TEST_CASE("a direct recorder does without a counter that is only tested against None") {
  using old = wm::gfx906;
  wm::direct_recorder<old::metrics::fabric::reads> recorder;
  recorder.commit(wm::record{old::TCC_EA0_RDREQ = 5});
  CHECK(recorder.values()[0].value() == 5);
  recorder.commit(wm::record{old::TCC_EA0_RDREQ = 5, old::TCC_EA1_RDREQ = 4});
  CHECK(recorder.values()[0].value() == 7);
}

}  // namespace direct_test
