// A report's panels, kernel list, roofline and rules come from one reading of the dispatches.

#include "tables.hpp"

#include <support/catch.hpp>
#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/kernels/launch_times.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/catalog/roofline.hpp>
#include <wavemeter/catalog/survey.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/write/json.hpp>

#include <atomic>
#include <numeric>
#include <random>

namespace {

using namespace test;
namespace detail = wavemeter::detail;

/// Counts the rows that are read from it. The first column has the times, which lists of launches read by
/// themselves.
class counting_source : public detail::column_source {
 public:
  detail::memory_source values;
  mutable std::atomic<std::size_t> rows_read{0};
  mutable std::atomic<std::size_t> times_read{0};

  [[nodiscard]] std::unique_ptr<detail::block_reader> open(
      std::span<const detail::column_id> columns) const override {
    const bool is_for_times = columns.size() == 1 && columns.front() == 0;
    return std::make_unique<reader>(values.open(columns), is_for_times ? times_read : rows_read);
  }

 private:
  struct reader : detail::block_reader {
    reader(std::unique_ptr<detail::block_reader> from, std::atomic<std::size_t>& count)
        : inner{std::move(from)}, rows{&count} {}
    void read(detail::row_block block, std::span<const double*> out) override {
      *rows += block.rows.size();
      inner->read(block, out);
    }
    std::unique_ptr<detail::block_reader> inner;
    std::atomic<std::size_t>* rows;
  };
};

/// Every counter of an MI210, for seven kernels in random order on three GPUs.
wm::any_profile mixed_profile(std::size_t rows, const std::shared_ptr<counting_source>& source) {
  std::mt19937 random{3};
  detail::table_parts parts{.launches = {.count = rows, .kernel_names = {"a", "b", "c", "d", "e", "f", "g"}},
                            .source = source,
                            .system = wm::system_of_gpu("MI210"),
                            .schema = wm::find_schema("gfx90a")};
  for (std::size_t row = 0; row < rows; ++row) {
    parts.launches.kernels.push_back(static_cast<std::uint32_t>(random() % 7));
    parts.launches.gpus.push_back(static_cast<std::uint32_t>(random() % 16 == 0 ? random() % 2 : 2));
  }
  parts.columns.push_back({"Duration"});
  for (const wm::counter_info& counter : parts.schema->counters)
    parts.columns.push_back({std::string{counter.name}});
  for (std::size_t column = 0; column < parts.columns.size(); ++column) {
    std::vector<double> values(rows);
    for (double& value : values) value = static_cast<double>(1 + random() % 100'000);
    source->values.own(std::move(values));
  }
  return wm::any_profile{std::make_shared<detail::table>(std::move(parts))};
}

}  // namespace

TEST_CASE("panels, the kernel list, the roofline and the rules meet each dispatch once") {
  const auto source = std::make_shared<counting_source>();
  const wm::any_profile profile = mixed_profile(1500, source);
  const wm::analyze_options options{.blocks = {"0", "2", "4"},
                                    .by = GENERATE(wm::grouping::none, wm::grouping::gpu)};
  source->times_read = 0;
  const detail::report_findings found =
      detail::run_report(profile, options, {.panels = true, .overview = true, .advised_kernels = 0});
  CHECK(source->rows_read == profile.size());
  // For the slowest launches, for the idle times and for the rows of the dispatch list.
  CHECK(source->times_read <= 2 * profile.size() + options.listed);
  CHECK(found.tables.find("l2.hit_rate")->has_value());
  CHECK(found.tables.roofline->kernels.size() == 7);
  CHECK(found.advised.kernels.size() == 7);
}

TEST_CASE("what a report says of a kernel is what selecting it alone gives") {
  const wm::any_profile profile = mixed_profile(3000, std::make_shared<counting_source>());
  wm::catalog metrics = wm::catalog::builtin();
  metrics.add_text(R"(metric my.gap = MAX(Duration - MEDIAN(Duration))
                      rule my.rule "Always" when my.gap > 0 show my.gap try "Nothing.")");
  const wm::report whole = wm::analyze(
      profile, {.blocks = {"0.1", "4"}, .per = wm::normalization::per_wave, .run = {.threads = 3}});
  const wm::advice advised = wm::advise(profile, {.listed = 0, .metrics = &metrics, .run = {.threads = 3}});
  for (std::uint32_t kernel = 0; kernel < 7; ++kernel) {
    const wm::selection alone = wm::select(profile, {.kernels = {wm::kernel_id{kernel}}});
    CHECK(whole.tables[0].at(kernel, 0).value() == static_cast<double>(alone.size()));
    CHECK(whole.tables[0].at(kernel, 1).value() == eval("SUM(Duration)", alone).value());
    CHECK(whole.tables[0].at(kernel, 3).value() == eval("MEDIAN(Duration)", alone).value());
    CHECK(whole.roofline->kernels.at(kernel).performance.value() ==
          eval("roofline.flops / Duration", alone).value());
    CHECK(advised.kernels.at(kernel).findings.back().metrics.at(0).value ==
          eval("my.gap", alone, {.metrics = &metrics}).value());
  }
}

TEST_CASE("values by kernel do not depend on the number of threads") {
  const wm::any_profile profile = mixed_profile(5000, std::make_shared<counting_source>());
  wm::analyze_options options{.blocks = {"0.1", "4"},
                              .average = wm::averaging::mean,
                              .by = GENERATE(wm::grouping::none, wm::grouping::gpu)};
  const std::string serial = wm::to_json(wm::analyze(profile, options));
  options.run.threads = 4;
  CHECK(wm::to_json(wm::analyze(profile, options)) == serial);
}

TEST_CASE("the slowest launches are found across the parts that threads take") {
  std::mt19937 random{5};
  const auto source = std::make_shared<detail::memory_source>();
  detail::table_parts parts{.launches = {.count = 20'000, .kernel_names = {"a", "b", "c"}},
                            .columns = {{"Duration"}},
                            .source = source};
  std::vector<double> times;
  for (std::size_t row = 0; row < parts.launches.count; ++row) {
    parts.launches.kernels.push_back(static_cast<std::uint32_t>(random() % 3));
    // Few enough values for the longest to come more than once.
    times.push_back(static_cast<double>(1 + random() % 3000));
  }
  source->own(times);
  const wm::any_profile profile{std::make_shared<detail::table>(std::move(parts))};
  const detail::table& data = table_of(profile);
  const std::vector<detail::slowest_launch> found = detail::slowest_launches(profile, GENERATE(1U, 3U));
  for (std::uint32_t kernel = 0; kernel < 3; ++kernel) {
    std::vector<double> own;
    for (detail::row_index row = 0; row < times.size(); ++row) {
      if (data.kernel(row).value == kernel) own.push_back(times[row]);
    }
    const auto slowest = std::ranges::max_element(own);
    const double usual =
        (std::accumulate(own.begin(), own.end(), 0.0) - *slowest) / static_cast<double>(own.size() - 1);
    CHECK(found.at(kernel).ratio == *slowest / usual);
    CHECK(data.launch(found.at(kernel).row.value()) == slowest - own.begin() + 1);
  }
}
