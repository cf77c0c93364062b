#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/eval/counters_of.hpp>
#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/parse/literal.hpp>

#include <support/catch.hpp>

#include <cmath>
#include <thread>

#include "allocations.hpp"

namespace wm = wavemeter;
using gpu = wm::gfx90a;
using names = std::vector<std::string>;

namespace {

using disk = wm::schema<"disk", "READS", "BYTES", "QUEUED[4]">;
constexpr auto reads = disk::counter<"READS">;
constexpr auto bytes = disk::counter<"BYTES">;
constexpr auto queued = disk::counter<"QUEUED">;

static_assert(wm::counter_schema<disk> && wm::counter_schema<gpu> && !wm::counter_schema<int>);
static_assert(disk::info.name == "disk" && disk::info.counters[2].name == "QUEUED");
static_assert(disk::info.counters[2].instances == 4);
static_assert(wm::per_dispatch_expression<decltype(bytes / reads)>);
static_assert(wm::reduced_expression<decltype(wm::max(bytes) / wm::spec::cu_per_gpu)>);
static_assert(wm::per_dispatch_expression<decltype(bytes - wm::avg(bytes))>);
static_assert(wm::value_of(bytes / reads, wm::record{reads = 4, bytes = 4096}) == 1024);
static_assert(wm::value_of(queued[1] / queued, wm::record{queued[0] = 3, queued[1] = 1}) == 0.25);
static_assert(wm::value_of(bytes / reads != wm::none, wm::record{reads = 0, bytes = 1}) == 0);
static_assert(wm::value_of(gpu::TCC_HIT_sum / wm::spec::cu_per_gpu,
                           wm::record{gpu::TCC_HIT = 208, wm::spec::cu_per_gpu = 104}) == 2);

wm::summary summary_of(const std::vector<wm::typed_formula<disk>>& formulas,
                       const wm::recorder_options& options = {}) {
  wm::recorder<disk> recorder{formulas, options};
  for (const int size : {1, 2, 6})
    recorder.commit(size < 6 ? "small" : "large", wm::record{bytes = size, reads = 2});
  return recorder.results();
}

}  // namespace

TEST_CASE("a formula lists the counters that it needs") {
  CHECK(wm::counters_of(bytes / reads + queued[2] / disk::Duration) == names{"BYTES", "READS", "QUEUED[2]"});
  CHECK(wm::counters_of(gpu::metrics::l2::hit_rate) == names{"TCC_HIT_sum", "TCC_MISS_sum"});
  CHECK(wm::counters_of(wm::formula<gpu>{"SQ_INSTS / $denom"}, wm::normalization::per_wave) ==
        names{"SQ_INSTS", "SQ_WAVES"});
  CHECK(wm::counters_of<gpu>(wm::runtime("channel.hit_rate[3]")) == names{"TCC_HIT[3]", "TCC_MISS[3]"});
}

TEST_CASE("a channel index that comes at run time is checked then") {
  CHECK(wm::counters_of(gpu::TCC_HIT.at(31)) == names{"TCC_HIT[31]"});
  CHECK_THROWS_WITH(gpu::TCC_HIT.at(32), mentions("TCC_HIT has 32 channels"));
  CHECK_THROWS_WITH(gpu::metrics::channel::hit_rate.at(32), mentions("32 channels"));
}

TEST_CASE("a recorder has each kernel's results at any moment") {
  wm::recorder<disk> recorder{{bytes / reads, wm::sum(1)}};
  CHECK(recorder.results().values()[0].why() == "there are no dispatches");
  recorder.commit("a", wm::record{bytes = 10, reads = 1});
  recorder.add(bytes, 90);
  CHECK(recorder.results().values("a")[0].value() == 10);
  recorder.add(reads, 3);
  recorder.commit("a");
  recorder.commit("b", wm::record{bytes = 20, reads = 4});
  recorder.kernel("never launched");
  recorder.add(bytes, 1000);
  recorder.discard();
  recorder.commit("b", wm::record{reads = 7});

  const wm::summary& found = recorder.results();
  CHECK(found.kernels() == names{"a", "b"});
  CHECK(found.dispatches() == 4);
  CHECK(found.dispatches("b") == 2);
  CHECK(found.values("a")[0].value() == 25);
  CHECK(found.values("b")[0].value() == 5);
  CHECK(found.values()[0].value() == 15);
  CHECK(found.values()[1].value() == 4);
  CHECK_FALSE(found.values("c")[0].has_value());
}

TEST_CASE("a recorder sums instances, and keeps those that formulas read") {
  wm::recorder<gpu> recorder{{gpu::TCC_HIT_sum, gpu::TCC_HIT[1], gpu::SQ_WAVES,
                              gpu::metrics::channel::hit_rate[2], gpu::metrics::channel::overall_hit_rate,
                              gpu::TCC_EA0_RDREQ}};
  const auto hits = recorder.counter("TCC_HIT");
  for (unsigned channel = 0; channel < 4; ++channel) {
    recorder.add(hits, channel, 1 + channel);
    recorder.add(recorder.counter("TCC_MISS_sum"), channel, 1);
    recorder.add(recorder.counter("SQ_WAVES"), channel, 5);
  }
  recorder.add(recorder.counter("TCC_EA_RDREQ"), 7);
  recorder.add(recorder.counter("SQ_INSTS"), 1000);
  recorder.commit();
  const auto values = recorder.results().values();
  CHECK(values[0].value() == 10);
  CHECK(values[1].value() == 2);
  CHECK(values[2].value() == 20);
  CHECK(values[3].value() == 75);
  CHECK(values[4].value() == Approx(1000.0 / 14));
  CHECK(values[5].value() == 7);
  CHECK(recorder.needed_counters() == names{"TCC_HIT", "SQ_WAVES", "TCC_MISS", "TCC_EA0_RDREQ"});
}

TEST_CASE("a sum with a missing part is missing") {
  const wm::record values{queued[0] = 1, queued[1] = std::nan(""), queued[2] = 4};
  wm::recorder<disk> recorder{{queued, queued[2]}};
  recorder.commit("k", values);
  CHECK(std::isnan(wm::value_of(queued, values)));
  CHECK_FALSE(recorder.results().values()[0].has_value());
  CHECK(recorder.results().values()[1].value() == 4);
}

TEST_CASE("a recorder says what is wrong or missing") {
  wm::recorder<disk> recorder{{bytes / reads, wm::spec::cu_per_gpu}};
  CHECK_THROWS_WITH(recorder.counter("BYTE"), mentions("disk has no counter BYTE; did you mean BYTES?"));
  CHECK_FALSE(recorder.find_counter("BYTE"));
  CHECK_THROWS_WITH(recorder.add(wm::counter_handle{99}, 1), mentions("another recorder"));
  CHECK_THROWS_WITH(recorder.commit(wm::kernel_handle{0}), mentions("another recorder"));
  CHECK_THROWS_WITH(wm::recorder<disk>({wm::runtime("1 + RAEDS")}), mentions("column 5"));
  recorder.commit("k", wm::record{bytes = 1});
  CHECK_THAT(std::string{recorder.results().values()[0].why()}, mentions("READS was not collected"));
  CHECK(recorder.results().values()[1].cause() == wm::missing_cause::unknown_spec);
}

TEST_CASE("a recorder counts dispatches when no formula reads them") {
  const wm::summary found = summary_of({wm::spec::cu_per_gpu * 2}, {.system = {.cu_per_gpu = 4}});
  CHECK(found.dispatches() == 3);
  CHECK(found.values()[0].value() == 8);
}

TEST_CASE("a recorder takes counters beyond its schema, and a catalogue of the user's") {
  wm::catalog metrics{disk::info};
  metrics.add_text(R"(metric read.size [bytes] "Size of a read." = BYTES / READS)");
  wm::recorder<disk> recorder{{wm::formula<disk>{"MAX(read.size)"}, wm::runtime("SEEKS"), queued},
                              {.metrics = &metrics, .collected = {"BYTES", "READS", "SEEKS"}}};
  recorder.add(recorder.counter("SEEKS"), 3);
  recorder.commit("k", wm::record{bytes = 8, reads = 2, queued = 1});
  const auto values = recorder.results().values();
  CHECK(values[0].value() == 4);
  CHECK(values[1].value() == 3);
  CHECK(values[2].cause() == wm::missing_cause::not_collected);
}

TEST_CASE("a warm recorder allocates nothing, and its summary does not grow") {
  wm::any_recorder recorder =
      wm::record_panels(gpu::info, {.cu_per_gpu = 104, .num_xcd = 1}, {.blocks = {"2"}});
  std::vector<wm::counter_handle> counters;
  for (const std::string& name : recorder.needed_counters()) counters.push_back(recorder.counter(name));
  REQUIRE(counters.size() > 30);
  const names kernels{std::string(100, 'a'), std::string(100, 'b')};
  const auto feed = [&](std::size_t dispatches) {
    for (std::size_t i = 0; i < dispatches; ++i) {
      for (const wm::counter_handle counter : counters) recorder.add(counter, i + 1);
      recorder.commit(kernels[i % 2]);
    }
  };
  const std::size_t cold = test::allocations();
  feed(2);
  const std::size_t size = recorder.results().serialize().size();
  const std::size_t warm = test::allocations();
  feed(1000);
  const std::size_t after = test::allocations();
  CHECK(warm > cold);
  CHECK(after == warm);
  CHECK(recorder.results().serialize().size() == size);

  const wm::report found = wm::to_report(recorder.results(), wm::grouping::kernel);
  CHECK(found.dispatches == 1002);
  CHECK(found.groups.at(1).name == kernels[1]);
  CHECK(found.find("l2.hit_rate", wm::statistic::avg, 1)->value() == 50);
}

TEST_CASE("forks record on their own threads, with the same handles") {
  wm::recorder<disk> first{{wm::sum(bytes)}};
  first.kernel("other");
  const wm::kernel_handle kernel = first.kernel("k");
  first.commit(kernel, wm::record{bytes = 5});
  auto second = first.fork();
  const auto feed = [&](wm::recorder<disk>& recorder) {
    for (int i = 0; i < 1000; ++i) recorder.commit(kernel, wm::record{bytes = 1});
  };
  std::thread worker{[&] { feed(second); }};
  feed(first);
  worker.join();
  wm::summary total = first.results();
  total.merge(second.results());
  CHECK(total.values("k")[0].value() == 2005);
}

TEST_CASE("summaries of different programs refuse to merge") {
  const auto per_cu = bytes / wm::spec::cu_per_gpu;
  wm::summary found = summary_of({per_cu}, {.system = {.cu_per_gpu = 4}});
  for (const wm::summary& other :
       {summary_of({per_cu}, {.system = {.cu_per_gpu = 8}}),
        summary_of({reads / wm::spec::cu_per_gpu}, {.system = {.cu_per_gpu = 4}}),
        summary_of({per_cu}, {.system = {.cu_per_gpu = 4}, .average = wm::averaging::mean})}) {
    CHECK_THROWS_WITH(found.merge(other), mentions("do not merge"));
    CHECK_THROWS_WITH(found.merge(wm::summary::deserialize(other.serialize())), mentions("do not merge"));
  }
  found.merge(summary_of({per_cu}, {.system = {.cu_per_gpu = 4, .max_sclk = 1700}}));
  found.merge(wm::summary::deserialize(wm::summary{}.serialize()));
  found.merge(found);
  CHECK(found.dispatches() == 12);
  CHECK_THROWS_WITH(wm::to_report(found), mentions("not of panels"));
}

TEST_CASE("bytes that are not a whole summary of this format are refused") {
  const wm::summary found = summary_of({wm::median(bytes), wm::max(bytes - wm::avg(bytes))});
  const std::string good = found.serialize();
  CHECK(wm::summary::deserialize(good).serialize() == good);
  CHECK_THROWS_WITH(wm::summary::deserialize("Dispatch_ID,Kernel_Name"), mentions("not a wavemeter summary"));
  CHECK_THROWS_WITH(wm::summary::deserialize(std::string{good}.replace(8, 1, "\4")),
                    mentions("is in format 4"));
  for (std::size_t at = 0; at < good.size(); ++at) {
    std::string flipped = good;
    flipped[at] ^= 1;
    REQUIRE_THROWS_AS(wm::summary::deserialize(flipped), wm::error);
    REQUIRE_THROWS_AS(wm::summary::deserialize(good.substr(0, at)), wm::error);
  }
}
