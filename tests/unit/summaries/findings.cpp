// The kernel list, the roofline and advice from summaries of synthetic dispatches.

#include "../engine/tables.hpp"
#include "../surface/stored_requests.hpp"
#include "same_findings.hpp"

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>
#include <wavemeter/ext/yaml.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/write/json.hpp>
#include <wavemeter/write/text.hpp>

#include <algorithm>
#include <array>
#include <random>

namespace {

namespace wm = wavemeter;
using strings = std::vector<std::string>;

constexpr std::array<const char*, 3> kernel_names{"brief", "long", "middling"};

std::uint32_t kernel_of(std::size_t dispatch) { return static_cast<std::uint32_t>(dispatch % 3); }

double synthetic_value(std::string_view name, std::size_t dispatch) {
  if (name == "Duration")
    return std::array{2e3, 9e4, 3e4}.at(kernel_of(dispatch)) + static_cast<double>(dispatch);
  std::uint64_t value = dispatch + 1;
  for (const char letter : name) value = (value * 31 + static_cast<std::uint64_t>(letter)) % 99'991;
  return static_cast<double>(value + 1);
}

const strings& launch_fields() {
  static const strings names{"Duration",   "Grid_Size",         "Workgroup_Size",      "Arch_VGPR",
                             "Accum_VGPR", "LDS_Per_Workgroup", "Scratch_Per_Workitem"};
  return names;
}

/// Dispatches `first` to before `end`, with every counter of an MI210.
wm::any_profile synthetic_profile(std::size_t first, std::size_t end, double measured_hbm = 0) {
  wm::detail::table_parts parts{.launches = {.kernel_names = {kernel_names.begin(), kernel_names.end()}},
                                .system = wm::system_of_gpu("MI210"),
                                .schema = wm::find_schema("gfx90a")};
  if (measured_hbm > 0) parts.ceilings.push_back({.values = {{"HBMBw", measured_hbm}}});
  std::vector<test::column> columns;
  columns.reserve(launch_fields().size() + parts.schema->counters.size());
  for (const std::string& name : launch_fields()) columns.push_back({name, {}});
  for (const wm::counter_info& counter : parts.schema->counters)
    columns.push_back({std::string{counter.name}, {}});
  for (std::size_t dispatch = first; dispatch < end; ++dispatch) {
    parts.launches.kernels.push_back(kernel_of(dispatch));
    for (test::column& column : columns) column.values.push_back(synthetic_value(column.name, dispatch));
  }
  return test::profile_of(columns, std::move(parts));
}

/// The same dispatches, but only what the recorder asks for.
wm::summary recorded(std::size_t end, const wm::analyze_options& options) {
  wm::any_recorder recorder =
      wm::record_panels(*wm::find_schema("gfx90a"), wm::system_of_gpu("MI210"), options);
  for (std::size_t dispatch = 0; dispatch < end; ++dispatch) {
    for (const strings* names : {&recorder.needed_counters(), &launch_fields()}) {
      for (const std::string& name : *names)
        recorder.add(recorder.counter(name), synthetic_value(name, dispatch));
    }
    recorder.commit(kernel_names.at(kernel_of(dispatch)));
  }
  return recorder.results();
}

strings table_ids(const wm::report& found) {
  strings ids;
  ids.reserve(found.tables.size());
  for (const wm::report_table& table : found.tables) ids.push_back(table.id);
  return ids;
}

}  // namespace

TEST_CASE("merged ranks give the roofline and the advice of one profile of them all") {
  const wm::averaging average = GENERATE(wm::averaging::pooled, wm::averaging::mean);
  const wm::analyze_options options{.blocks = GENERATE(strings{}, strings{"Advice", "4"}),
                                    .per = wm::normalization::per_wave,
                                    .average = average};
  wm::summary total = wm::summarize(synthetic_profile(0, 7), options);
  total.merge(wm::summary::deserialize(wm::summarize(synthetic_profile(7, 30, 1300), options).serialize()));
  same::check_summary(total, synthetic_profile(0, 30, 1300), average);
  CHECK(wm::roofline(total, {.average = average}).memory.at(0).rate.value() == 1300);
  CHECK_FALSE(wm::advise(total, {.average = average}).kernels.at(0).findings.empty());
}

TEST_CASE("a recorder asks for all that the roofline and the rules read") {
  same::check(wm::advise(recorded(9, {.blocks = {"advice"}})), wm::advise(synthetic_profile(0, 9)));
  same::check(wm::roofline(recorded(9, {.blocks = {"4"}})), wm::roofline(synthetic_profile(0, 9)));
}

TEST_CASE("the kernel list, the roofline and advice do not make a summary grow") {
  const wm::analyze_options options{.blocks = {"0", "2", "4", "advice"}};
  CHECK(recorded(3, options).serialize().size() == recorded(300, options).serialize().size());
}

TEST_CASE("a summary's report lists the top kernels and the roofline, and its groups keep their order") {
  const wm::analyze_options options{
      .blocks = {"0", "1", "2", "4"}, .time = wm::time_unit::us, .listed = 2, .roofline_types = {"I8"}};
  const wm::report found =
      wm::to_report(wm::summary::deserialize(recorded(9, options).serialize()), wm::grouping::kernel);
  const wm::report expected = wm::analyze(synthetic_profile(0, 9), options);
  REQUIRE(table_ids(found) == strings{"0.1", "2.1", "4.1"});
  same::check(found.roofline.value(), expected.roofline.value());

  const wm::report_table& top = found.tables[0];
  REQUIRE(top.rows.size() == 2);
  CHECK(top.rows[0].name == "long");
  for (const std::size_t column : {0U, 1U, 2U, 4U})
    same::check(top.at(1, column), expected.tables[0].at(1, column));
  CHECK_THAT(std::string{top.at(0, 3).why()}, mentions("median"));
  CHECK(found.groups.at(0).name == "brief");
  CHECK(found.groups.at(0).kernel.value().value == 2);
}

TEST_CASE("the block for advice adds no table and no value") {
  const wm::summary found = recorded(3, {.blocks = {"2", "ADVICE"}});
  CHECK(table_ids(wm::to_report(found)) == strings{"2.1"});
  CHECK(found.values().size() == recorded(3, {.blocks = {"2"}}).values().size());
  CHECK(table_ids(wm::analyze(synthetic_profile(0, 3), {.blocks = {"2", "advice"}})) == strings{"2.1"});
  CHECK(wm::analyze(synthetic_profile(0, 3), {.blocks = {"advice"}}).tables.empty());
  CHECK_THAT(fmt::format("{}{}", wm::to_report(found, wm::grouping::kernel), wm::advise(found)),
             mentions("Hit Rate") && mentions("#0 long"));
}

TEST_CASE("a summary that cannot answer says what to ask for") {
  const wm::summary panel = recorded(3, {.blocks = {"2"}});
  CHECK_THROWS_WITH(wm::advise(panel), mentions(R"(add "advice" to the `blocks`)"));
  CHECK_THROWS_WITH(wm::roofline(panel), mentions(R"("4", to the `blocks`)"));
  CHECK_THROWS_WITH(wm::advise(wm::summary{}), mentions("record_panels or summarize"));
  const wm::summary both = recorded(3, {.blocks = {"4", "advice"}});
  CHECK_THROWS_WITH(wm::advise(both, {.average = wm::averaging::mean}), mentions("averaging::pooled"));
  CHECK_THROWS_WITH(wm::roofline(both, {.data_types = {"FP7"}}), mentions("no data type FP7"));
}

TEST_CASE("a stored summary carries the user's rules") {
  wm::catalog metrics = wm::catalog::builtin();
  metrics.add_text(R"(metric advice.spread [ns] "Of the times." = MAX(Duration - AVG(Duration))
    rule my.uneven "Uneven launches" when advice.spread > 1 show advice.spread try "Warm up.")");
  const wm::any_profile profile = synthetic_profile(0, 9);
  const std::string bytes = wm::summarize(profile, {.blocks = {"advice"}, .metrics = &metrics}).serialize();
  const wm::advice found = wm::advise(wm::summary::deserialize(bytes));
  same::check(found, wm::advise(profile, {.metrics = &metrics}));
  CHECK(found.kernels.at(0).findings.back().metrics.at(0).value == 3);
  // The word still selects a group of keys that has its name.
  CHECK(wm::to_report(wm::summary::deserialize(bytes)).find("advice.spread") != nullptr);
  CHECK_NOTHROW(wm::advise(wm::summary::deserialize(bytes), {.metrics = &metrics}));
  CHECK_THROWS_WITH(wm::advise(wm::summarize(profile, {.blocks = {"advice"}}), {.metrics = &metrics}),
                    mentions("other metric files"));
}

TEST_CASE("ranks that measured unlike ceilings are doubted where the roofline is shown") {
  const auto warnings = [](const char* block, double second) {
    wm::summary total = wm::summarize(synthetic_profile(0, 3, 1300), {.blocks = {block}});
    total.merge(wm::summarize(synthetic_profile(3, 6, second), {.blocks = {block}}));
    return wm::to_text(wm::to_report(wm::summary::deserialize(total.serialize())));
  };
  CHECK_THAT(warnings("4", 4000), mentions("unlike ceilings"));
  CHECK_THAT(warnings("4", 1350), !mentions("unlike ceilings"));
  CHECK_THAT(warnings("2", 4000), !mentions("unlike ceilings"));
}

TEST_CASE("what release 1.0.0 did not gather for the roofline and the rules has no value, and says so") {
  const wm::catalog panels = wm::load_panel_files(test::source_folder() / "tests/stored/panels", "gfx90a");
  wm::any_recorder recorder = stored::recorder_of("gfx90a", {.metrics = &panels});
  recorder.add(recorder.counter("Duration"), 500);
  recorder.commit("new");
  wm::summary total = recorder.results();
  total.merge(wm::summary::deserialize(stored::bytes_of("summary_of_panel_files_1.bin")));

  const wm::advice advised = wm::advise(total);
  REQUIRE(advised.kernels.size() == 3);
  CHECK_FALSE(advised.kernels[1].bound);
  CHECK(std::ranges::count(advised.unchecked_rules, "bound.hbm") == 1);
  CHECK_THAT(advised.warnings.back(), mentions("another release"));
  // The new kernel's share is unknown too, not 100%.
  CHECK_THAT(std::string{advised.kernels[0].time_share.why()}, mentions("another release"));
  CHECK_THAT(std::string{wm::roofline(total).kernels.at(1).percent_of_roof.why()},
             mentions("another release"));
}

TEST_CASE("the stored sample of format 2 gives its roofline and advice by itself") {
  const wm::summary found = wm::summary::deserialize(stored::bytes_of("summary_of_findings_2.bin"));
  CHECK(table_ids(wm::to_report(found)) == strings{"0.1", "4.1"});
  CHECK(wm::to_report(found).system.gpu_model == "MI210");
  const wm::roofline_model model = wm::roofline(found);
  CHECK(model.memory.at(0).rate.value() == 1300);
  CHECK(model.kernels.at(0).performance.value() == Approx(1378.137362851));
  CHECK(wm::advise(found).kernels.at(0).bound.value().rule == "bound.small_grid");
}

TEST_CASE("the stored sample of format 3 has gains, verdicts, tables and directions") {
  const wm::summary found = wm::summary::deserialize(stored::bytes_of("summary_of_findings_3.bin"));
  const wm::kernel_advice kernel = wm::advise(found).kernels.at(3);
  CHECK(kernel.findings.at(0).rule == "advice.bank_conflicts");
  CHECK(kernel.findings.at(0).gain.value_or(0) == Approx(63.2513));
  CHECK(kernel.tables.size() == 3);
  CHECK(wm::roofline(found).kernels.at(3).verdict == wm::finding_kind::lds);
  CHECK(wm::to_report(found).better.at("l2.hit_rate") == wm::direction::higher);
}

TEST_CASE("a summary tells an outlying launch if all have one grid") {
  const auto rules = [](double last_grid) {
    wm::any_recorder recorder = stored::recorder_of("gfx90a", {.blocks = {"advice"}});
    for (const auto& [time, grid] : {std::pair{5e7, 64e4}, {1e6, 64e4}, {1e6, last_grid}}) {
      recorder.add(recorder.counter("Duration"), time);
      recorder.add(recorder.counter("Grid_Size"), grid);
      recorder.commit("kernel");
    }
    return wm::advise(recorder.results()).kernels.at(0).findings;
  };
  CHECK_THAT(rules(64e4).at(0).remedy, mentions("took 50 times"));
  CHECK(rules(32e4).empty());
}

TEST_CASE("an altered plan of kernels gives an error or findings, and nothing worse") {
  namespace detail = wm::detail;
  const wm::summary good = wm::summarize(synthetic_profile(0, 1), {.blocks = {"0", "4", "advice"}});
  const detail::summary_data& data = *data_of(good);
  const std::string& plan = data.plan().outline;
  std::mt19937 random{5};
  int refused = 0;
  for (std::size_t at = 0; at + detail::word_bytes < plan.size(); ++at) {
    // Lengths and places are small words, and most of the rest is prose.
    if (plan[at] == 0 || plan[at + 2] != 0 || random() % 3 != 0) continue;
    const auto altered = std::make_shared<detail::recording>(data.plan());
    altered->outline.at(at + random() % 2) = static_cast<char>(random() % 4);
    detail::summary_data changed{altered};
    changed.add(data.kernels.front());
    const wm::summary read{std::move(changed)};
    try {
      static_cast<void>(wm::to_json(wm::to_report(read)) + wm::to_json(wm::advise(read)));
    } catch (const wm::error&) {
      ++refused;
    }
  }
  CHECK(refused > 50);
}
