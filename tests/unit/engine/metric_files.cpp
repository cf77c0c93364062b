#include "tables.hpp"

#include <support/catch.hpp>
#include <support/files.hpp>
#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/ext/yaml.hpp>

namespace {

using namespace test;

wm::any_profile on(std::string_view arch) {
  return profile_of({{"TCC_HIT_sum", {30, 10}},
                     {"TCC_MISS_sum", {10, 50}},
                     {"SQ_WAVES", {2, 6}},
                     {"Duration", {1000, 3000}},
                     {"TCC_REQ[0]", {1, 3}},
                     {"TCC_REQ[1]", {10, 30}},
                     {"MINE", {5, 7}}},
                    {.system = {.cu_per_gpu = 100, .total_l2_chan = 2}, .schema = wm::find_schema(arch)});
}

wm::catalog with(const std::string& text) {
  wm::catalog metrics = wm::catalog::builtin();
  metrics.add_text(text, "my.wm");
  return metrics;
}

std::vector<std::string> row_ids(const wm::report& report) {
  std::vector<std::string> ids;
  for (const auto& table : report.tables) {
    for (const auto& row : table.rows) ids.push_back(row.id);
  }
  return ids;
}

wm::report analyze_yaml(const std::string& tables, const wm::analyze_options& options = {}) {
  scratch_folder folder;
  folder.write("gfx90a/panel.yaml", "Panel Config:\n  id: 5000\n  title: Mine\n  data source:\n" + tables);
  const wm::catalog panels = wm::load_panel_files(folder.path(), "gfx90a");
  wm::analyze_options with_panels = options;
  with_panels.metrics = &panels;
  return wm::analyze(on("gfx90a"), with_panels);
}

}  // namespace

TEST_CASE("a user's metrics build on the built-in ones") {
  const wm::catalog metrics = with(R"wm(format 1
    column MINE
    metric my.miss_rate [%] "What \"missed\"." = 100 - l2.hit_rate  peak my.ceiling
    let my.ceiling on gfx90a+ = 80  = 40
    metric my.time [ns] = Duration
    metric my.share [% ] = 100 * MINE / SQ_WAVES
    metric my.requests [requests per $denom] = TCC_REQ[channel] / $denom
    panel 50 "Mine"
      table 1 "Rates" (Avg, "Top" = Max, "Pct of Peak")
        "Newer" my.time on gfx942
        "Misses" my.miss_rate
      table 2 "Channels" (Median) each channel my.requests)wm");

  const wm::report report =
      wm::analyze(on("gfx90a"), {.blocks = {"my"}, .time = wm::time_unit::us, .metrics = &metrics});
  CHECK(row_ids(report) == std::vector<std::string>{"50.1.0", "50.2.0", "50.2.1", "99.1.0", "99.1.1"});
  CHECK(report.find("my.miss_rate")->value() == 60);
  CHECK(report.find("my.miss_rate", wm::statistic::percent_of_peak)->value() == 75);
  CHECK(report.tables[0].rows[0].description == "What \"missed\".");
  CHECK(report.find("my.requests[1]", wm::statistic::median)->value() == 20);
  CHECK(report.tables[1].rows[0].unit == "requests per kernel");
  CHECK(report.find("my.time")->value() == 2);
  CHECK(report.find("my.share")->value() == 150);
  CHECK_THAT(std::string{report.find("my.share")->note()}, mentions("above 100%"));

  CHECK(eval("my.ceiling", on("gfx908"), {.metrics = &metrics}).value() == 40);
  CHECK(eval("my.ceiling", on("unknown"), {.metrics = &metrics}).cause() == wm::missing_cause::not_on_arch);
  CHECK(row_ids(wm::analyze(on("gfx942"), {.blocks = {"my.miss_rate"}, .metrics = &metrics})) ==
        std::vector<std::string>{"50.1.1"});
  CHECK(metrics.counters(wm::runtime("my.miss_rate / $denom"), *wm::find_schema("gfx90a"),
                         wm::normalization::per_wave) ==
        std::vector<std::string>{"TCC_HIT_sum", "TCC_MISS_sum", "SQ_WAVES"});
  CHECK_THROWS_WITH(eval("my.time", on("gfx90a")), mentions("unknown metric"));
}

TEST_CASE("a let follows the pass of the formula that uses it, and a metric keeps its own") {
  const wm::catalog metrics = with("let my.local = GRBM_GUI_ACTIVE  metric my.fixed = GRBM_GUI_ACTIVE");
  const auto profile = profile_of(
      {{"GRBM_GUI_ACTIVE", {50}, 0}, {"SQ_LEVEL_WAVES_ACCUM", {100}, 1}, {"GRBM_GUI_ACTIVE", {10}, 1}});
  CHECK(eval("SQ_LEVEL_WAVES_ACCUM / my.local", profile, {.metrics = &metrics}).value() == 10);
  CHECK(eval("SQ_LEVEL_WAVES_ACCUM / my.fixed", profile, {.metrics = &metrics}).value() == 2);
}

TEST_CASE("a metric file is checked on loading, with the place of the fault") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"metric my.a =\n  SQ_WAVS", "my.wm:2:3: unknown counter SQ_WAVS; did you mean SQ_WAVES?"},
      {"metric my.a = l2.hitrate", "my.wm:1:15: unknown metric l2.hitrate; did you mean l2.hit_rate?"},
      {"metric my.a = $cus", "my.wm:1:15: unknown variable $cus"},
      {"metric my.a = MOD(1)", "my.wm:1:15: MOD takes 2"},
      {"let my.a = my.b\nlet my.b = 1 + my.a",
       "my.wm:2:16: the definitions form a cycle: my.a -> my.b -> my.a"},
      {"let my.a on gfx90b = 1", "my.wm:1:13: unknown arch gfx90b"},
      {"let my.a on gfx908+ = SQ_INSTS_VALU_FMA_F64", "my.wm:1:23: SQ_INSTS_VALU_FMA_F64 is not on gfx908"},
      {"let my.a on gfx90a+ = 1 on gfx950 = 2", "my.wm:1:25: an earlier clause"},
      {"let my.a = TCC_HIT[128]", "my.wm:1:12: TCC_HIT has instances 0 to 127"},
      {"metric l2.hit_rate = 1", "my.wm:1:8: l2.hit_rate is already defined"},
      {"metric mine = 1", "my.wm:1:8: expected a key"},
      {"metric my.a \"open\n = 1", "my.wm:1:13: this \" is not closed"},
      {R"(panel 2 "Mine")", "my.wm:1:7: panel 2 is already"},
      {R"(panel 50 "P" table 1 "T" (Averag))", "my.wm:1:27: unknown statistic Averag; did you mean Avg?"},
      {R"(panel 50 "P" table 1 "T" "R" my.a)", "my.wm:1:30: unknown metric my.a"},
      {R"(metric my.a = TCC_HIT[channel] panel 50 "P" table 1 "T" "R" my.a)", "each channel"},
      {"figure my.a = my.b\nfigure my.b = 1", "my.wm:1:15: the figure my.b has to come before"},
      {"figure my.a = MAX(busy.hbm)", "my.wm:1:19: busy.hbm is a value per kernel"},
      {"figure my.a = busy.hmb", "unknown metric busy.hmb; did you mean busy.hbm?"},
      {"figure busy.hbm = 1", "my.wm:1:8: busy.hbm is already defined"},
      {"metric my.a = busy.hbm", "my.wm:1:15: busy.hbm is a figure"},
      {"metric my.a = $roof_HBM", "unknown variable $roof_HBM"},
      {R"(rule my.a "A" when 1 try "B" when 1)", "expected a last 'try' without 'when'"},
      {R"(rule my.a "A" as memory when 1 try "B")", "my.wm:1:18: a rule of the group bound"},
      {R"(rule bound.a "A" as memory roof "L9" when 1 try "B")", "no memory level or unit L9"},
      {R"(rule my.a "A" when 1 try "B" rule my.a "A" when 1 try "B")", "my.a is already defined"},
      {R"(sheet my.a "A" ("B") "C" busy.hbm, busy.l2)", "more keys than the sheet has columns"},
      {"better higher my.a", "my.wm:1:15: unknown metric my.a"},
      {"format 2", "my.wm:1:8: the file has format 2"}};
  for (const auto& [text, message] : cases) CHECK_THROWS_WITH(with(text), mentions(message));

  std::string chain;
  for (int i = 0; i < 2000; ++i) chain += wm::detail::concat("let my.n", i, " = my.n", i + 1, '\n');
  CHECK_THROWS_WITH(with(chain + "let my.n2000 = 1"), mentions("nest more than 64"));

  wm::catalog metrics = wm::catalog::builtin();
  CHECK_THROWS(metrics.add_text("let my.good = 1  let my.bad = NOTHING"));
  CHECK_NOTHROW(metrics.add_text("let my.good = 2"));
}

TEST_CASE("blocks select by id, key, group and title") {
  const auto ids = [](const std::string& block) {
    return row_ids(wm::analyze(on("gfx90a"), {.blocks = {block}}));
  };
  CHECK(ids("17.1.2") == std::vector<std::string>{"17.1.2"});
  CHECK(ids("l2 cache") == ids("17"));
  CHECK(ids("1").front().starts_with("1.1."));
  CHECK(ids("1").back().starts_with("1.2."));
  CHECK(ids("l2").size() > ids("l2.hit_rate").size());
  CHECK_THROWS_WITH(ids("l2.hitrate"), mentions("did you mean l2.hit_rate?"));
  CHECK_THROWS_WITH(ids("8"), mentions("the panels are 0, 1, 2"));
  CHECK_THROWS_WITH(ids("17.1.99"), mentions("the table ends with 17.1."));
}

TEST_CASE("AMD's panel files keep working, and a faulty cell costs only itself") {
  const wm::report report = analyze_yaml(R"yaml(
  - metric_table:
      id: 5001
      title: Rates
      header: {metric: Metric, value: Avg, unit: Unit, peak: Peak, pop: Pct of Peak}
      metric:
        Hits: &hits
          value: SUM(TCC_HIT_sum) / SUM($denom)
          units: (Req + $normUnit)
          peak: $numCU
          pct_of_peak: true
        Merged: {<<: *hits, peak: 10}
        Broken: {value: AVG(SQ_WAVES, unit: Gb/s, peak: AVG(NO_SUCH), pop: null}
        Text: {value: 'CONCAT(CONCAT(MAX(SQ_WAVES), "/"), $numCU)'}
  - metric_table:
      id: 5002
      title: Box
      header: {metric: Channel, expr: Expression}
      metric:
        "::_1": {expr: "TCC_REQ[::_1]"}
        placeholder_range: {"::_1": $total_l2_chan}
      cli_style: simple_box
)yaml",
                                         {.per = wm::normalization::per_wave});

  REQUIRE(report.tables.size() == 2);
  const wm::report_table& rates = report.tables[0];
  CHECK(rates.at(0, 0).value() == 5);
  CHECK(rates.at(0, 2).value() == 5);
  CHECK(rates.at(1, 2).value() == 50);
  CHECK(rates.rows[0].unit == "Req per wave");
  CHECK(rates.rows[2].unit == "GB/s");
  CHECK(rates.at(2, 0).cause() == wm::missing_cause::bad_formula);
  CHECK(rates.rows[3].text.at(0) == "6/100");
  REQUIRE(report.warnings.size() == 2);
  CHECK_THAT(report.warnings[0], mentions("50.1.2"));
  CHECK_THAT(report.warnings[1], mentions("NO_SUCH"));
  CHECK(report.tables[1].columns[1].title == "Q1");
  CHECK(report.tables[1].at(1, 1).value() == 15);
}

TEST_CASE("panel files that are malformed or too large are refused with their place") {
  const std::string table = "  - metric_table: {id: 5001, header: {metric: M, value: V}, metric: ";
  CHECK_THROWS_WITH(analyze_yaml("  - metric_table: {id: 5001}"),
                    mentions("panel.yaml:5:19: 'header' is missing"));
  CHECK_THROWS_WITH(analyze_yaml(table + "{a: {value: [1]}}}"), mentions("expected a single value"));
  CHECK_THROWS_WITH(analyze_yaml("  - [unclosed"), mentions("panel.yaml:"));
  CHECK_THROWS_WITH(analyze_yaml(table + R"({"::_1": {value: 1}, placeholder_range: {"::_1": 1000000000}}})"),
                    mentions("limit of 1024"));
  CHECK_THROWS_WITH(analyze_yaml(table + "&self {<<: *self}}"), mentions("merged more than"));
  CHECK_THROWS_WITH(analyze_yaml(std::string(2U << 20U, '#')), mentions("size limit"));

  std::string rows = "{a: &row {value: " + std::string(60000, '0') + "}";
  for (int i = 0; i < 200; ++i) rows += wm::detail::concat(", a", i, ": *row");
  CHECK_THROWS_WITH(analyze_yaml(table + rows + "}}"), mentions("aliases and placeholders"));
}

TEST_CASE("the built-in catalogue passes the checks that loading it leaves out") {
  wm::catalog metrics = wm::catalog::builtin();
  CHECK_NOTHROW(metrics.add_text(""));
}
