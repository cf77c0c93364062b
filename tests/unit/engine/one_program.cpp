// A report's panels, kernel list, roofline and rules come from one reading of the dispatches.

#include "tables.hpp"

#include <support/catch.hpp>
#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/catalog/roofline.hpp>
#include <wavemeter/catalog/survey.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/write/json.hpp>

#include <atomic>
#include <random>

namespace {

using namespace test;
namespace detail = wavemeter::detail;

/// Counts the rows whose counters are read from it. The first column has the times, which lists of launches
/// read too.
class counting_source : public detail::column_source {
 public:
  detail::memory_source values;
  mutable std::atomic<std::size_t> rows_read{0};

  [[nodiscard]] std::unique_ptr<detail::block_reader> open(
      std::span<const detail::column_id> columns) const override {
    if (columns.size() == 1 && columns.front() == 0) return values.open(columns);
    return std::make_unique<reader>(values.open(columns), rows_read);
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
  const detail::report_findings found =
      detail::run_report(profile, options, {.panels = true, .overview = true, .advised_kernels = 0});
  CHECK(source->rows_read == profile.size());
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
