// Stored summaries outlive the catalogue. A later release is played by the formulas of 1.0.0 with some
// changed.

#include "stored_requests.hpp"

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/definitions/builtin.hpp>
#include <wavemeter/eval/summary/summary_bytes.hpp>
#include <wavemeter/ext/yaml.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/write/json.hpp>

#include <array>
#include <random>
#include <utility>

namespace {

namespace wm = wavemeter;
namespace detail = wavemeter::detail;

wm::catalog release_with(std::initializer_list<std::pair<std::string_view, std::string_view>> changes) {
  std::string text = detail::first_release_files[0].text;
  for (const auto& [old_text, new_text] : changes) {
    REQUIRE(text.find(old_text) != std::string::npos);
    text = detail::replace_all(text, old_text, new_text);
  }
  const std::array files{detail::embedded_file{"release.wm", text.c_str()}};
  return wm::catalog{detail::read_builtin_catalog(files, detail::checksum_of(text))};
}

/// A new first row, which moves every other; a formula of fewer counters; one of counters from two others.
wm::catalog later_release() {
  return release_with(
      {{R"("VALU FLOPs" valu.flops "VALU IOPs")",
        R"("Hits" l2.hit_rate "VALU FLOPs" valu.flops "VALU IOPs")"},
       {" + SQC_ICACHE_MISSES + SQC_ICACHE_MISSES_DUPLICATE) peak", " + SQC_ICACHE_MISSES) peak"},
       {"= SQ_INSTS / SQ_BUSY_CU_CYCLES peak", "= (SQ_INSTS + TCC_HIT_sum) / SQ_BUSY_CU_CYCLES peak"}});
}

wm::summary panel_2(const wm::catalog& release, std::uint64_t first, std::uint64_t last) {
  wm::any_recorder recorder = stored::recorder_of("gfx90a", {.blocks = {"2"}, .metrics = &release});
  stored::feed(recorder, first, last);
  return recorder.results();
}

/// Dispatches 1 to 5, in either format.
wm::summary stored_panel_2(int format) {
  return wm::summary::deserialize(stored::bytes_of(detail::concat("summary_panel_2_", format, ".bin")));
}

wm::summary of_formulas(const wm::catalog& release, std::initializer_list<const char*> texts) {
  std::vector<wm::any_formula> formulas;
  for (const char* text : texts) formulas.push_back(wm::runtime(text));
  wm::any_recorder recorder =
      wm::record_formulas(*wm::find_schema("gfx90a"), formulas, {.metrics = &release});
  stored::feed(recorder, 1, 5);
  return recorder.results();
}

wm::summary through_bytes(const wm::summary& made) { return wm::summary::deserialize(made.serialize()); }

}  // namespace

TEST_CASE("a summary of format 2 has its values and its panels by itself") {
  const wm::report found = wm::to_report(stored_panel_2(2));
  CHECK(found.find("l2.hit_rate")->value() == 56.108632025212394);
  CHECK(found.find("valu.flops", wm::statistic::peak)->value() == Approx(22630.4));
  CHECK(found.tables.at(0).rows.at(0).name == "VALU FLOPs");
  CHECK(found.system.cu_per_gpu == 104);

  wm::any_recorder recorder = stored::recorder_of("gfx942", {.per = wm::normalization::per_wave});
  stored::feed(recorder, 1, 3);
  const wm::summary& made = recorder.results();
  CHECK(wm::to_json(wm::to_report(through_bytes(made), wm::grouping::kernel)) ==
        wm::to_json(wm::to_report(made, wm::grouping::kernel)));
  CHECK(through_bytes(made).serialize() == made.serialize());
}

TEST_CASE("a summary of AMD's panel files keeps its cells of text") {
  test::scratch_folder folder;
  folder.write("0900.yaml", R"yaml(Panel Config: {id: 900, title: P, data source: [{metric_table: {id: 901,
    header: {metric: Metric, value: Value}, metric: {Time: {value: "CONCAT('most: ', MAX(Duration))"}}}}]})yaml");
  const wm::catalog panels = wm::load_panel_files(folder.path(), "gfx90a");
  wm::any_recorder recorder = stored::recorder_of("gfx90a", {.metrics = &panels});
  stored::feed(recorder, 1, 2);
  CHECK(wm::to_report(through_bytes(recorder.results())).tables.at(0).rows.at(0).text_in(0) == "most: 1020");
}

TEST_CASE("a stored summary merges into a later release's, whose formulas then apply") {
  const int format = GENERATE(1, 2);
  const wm::catalog later = later_release();
  const wm::summary expected = panel_2(later, 1, 9);
  wm::summary stored_first = stored_panel_2(format);
  stored_first.merge(panel_2(later, 6, 9));
  stored::check_same_values(stored_first, expected);

  wm::summary stored_last = panel_2(later, 7, 9);
  stored_last.merge(panel_2(later, 6, 6));
  stored_last.merge(stored_panel_2(format));
  stored::check_same_values(through_bytes(stored_last), expected);
  CHECK(wm::to_report(expected).find("l1i.hit_rate")->value() !=
        Approx(wm::to_report(stored_panel_2(2)).find("l1i.hit_rate")->value()));
}

TEST_CASE("what the earlier release did not gather has no value, and says why") {
  const int format = GENERATE(1, 2);
  const wm::catalog later =
      release_with({{"(TCC_HIT_sum + TCC_MISS_sum) peak",
                     "(AVG(TCC_PROBE_sum) if AVG(TCC_PROBE_sum) != None else 1) peak"}});
  wm::any_recorder recorder = stored::recorder_of("gfx90a", {.blocks = {"2"}, .metrics = &later});
  for (const char* counter : {"TCC_HIT", "TCC_PROBE"}) recorder.add(recorder.counter(counter), 8);
  recorder.commit("new");
  wm::summary total = recorder.results();
  total.merge(stored_panel_2(format));
  total = through_bytes(total);

  CHECK_THAT(std::string{wm::to_report(total).find("l2.hit_rate")->why()}, mentions("another release"));
  CHECK(wm::to_report(total).find("valu.flops")->value() == 52834.311456310686);
  CHECK(wm::to_report(total, wm::grouping::kernel).find("l2.hit_rate")->value() == 100);
}

TEST_CASE("quantiles and nested reductions carry over where their counters do") {
  const auto texts = {"MEDIAN(l2.hit_rate)", "MAX(l2.hit_rate - AVG(l2.hit_rate))", "MAX(cu.ipc)"};
  const wm::catalog later =
      release_with({{"= SQ_INSTS / SQ_BUSY_CU_CYCLES peak", "= SQ_BUSY_CU_CYCLES / SQ_INSTS peak"}});
  wm::summary total = of_formulas(later, texts);
  wm::summary twice = total;
  twice.merge(total);
  total.merge(through_bytes(of_formulas(release_with({}), texts)));
  CHECK(total.values()[0].value() == twice.values()[0].value());
  CHECK(total.values()[1].value() == twice.values()[1].value());
  CHECK_THAT(std::string{total.values()[2].why()}, mentions("another release"));

  const wm::catalog wider =
      release_with({{"= SQ_INSTS / SQ_BUSY_CU_CYCLES peak", "= SQ_WAVES / SQ_INSTS peak"}});
  total = of_formulas(wider, texts);
  total.merge(through_bytes(of_formulas(release_with({}), texts)));
  CHECK(total.values()[0].value() == twice.values()[0].value());
  CHECK_THAT(std::string{total.values()[1].why()}, mentions("another release"));
}

TEST_CASE("another release's summary of another request or machine is still refused") {
  const int format = GENERATE(1, 2);
  const wm::catalog later = later_release();
  wm::system_info larger = stored::machine("gfx90a");
  larger.cu_per_gpu = 110;
  for (wm::any_recorder& other : std::array{
           stored::recorder_of("gfx90a", {.blocks = {"17"}, .metrics = &later}),
           stored::recorder_of("gfx942", {.blocks = {"2"}, .metrics = &later}),
           stored::recorder_of("gfx90a",
                               {.blocks = {"2"}, .average = wm::averaging::mean, .metrics = &later}),
           wm::record_panels(*wm::find_schema("gfx90a"), larger, {.blocks = {"2"}, .metrics = &later})}) {
    wm::summary total = stored_panel_2(format);
    CHECK_THROWS_WITH(total.merge(other.results()), mentions("do not merge"));
    CHECK(total.dispatches() == 5);
  }
}

TEST_CASE("a summary of format 1 stays whole until it meets its formulas") {
  const std::string bytes = stored::bytes_of("summary_panel_2_1.bin");
  CHECK(wm::summary::deserialize(bytes).serialize() == bytes);
  CHECK_THROWS_WITH(wm::summary::deserialize(bytes).values(), mentions("has no formulas"));
}

TEST_CASE("altered bytes with a fitting checksum give an error or values, and nothing worse") {
  wm::any_recorder recorder = stored::recorder_of("gfx90a", {.blocks = {"7.2.0", "l2.hit_rate"}});
  stored::feed(recorder, 1, 3);
  const std::string good =
      GENERATE(true, false)
          ? recorder.results().serialize()
          : of_formulas(wm::catalog::builtin(), {"MEDIAN(l2.hit_rate)", "MAX(SQ_WAVES - AVG(SQ_WAVES))"})
                .serialize();
  std::mt19937 random{12};
  int refused = 0;
  for (std::size_t at = detail::summary_tag.size(); at + detail::word_bytes < good.size();
       at += 1 + random() % 3) {
    detail::word_writer altered{good.substr(0, good.size() - detail::word_bytes)};
    altered.bytes[at] = static_cast<char>(random() % 2 == 0 ? random() % 8 : random());
    altered.word(detail::checksum_of(altered.bytes));
    try {
      const wm::summary read = wm::summary::deserialize(altered.bytes);
      static_cast<void>(read.values());
      static_cast<void>(wm::to_report(read));
    } catch (const wm::error& fault) {
      refused += fault.kind() == wm::error_kind::input ? 1 : 0;
    }
  }
  CHECK(refused > 100);
}
