// A report is written the same, whether its values wait in a file and however many workers write it.

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/write/data/spooled_cells.hpp>
#include <wavemeter/write/stream.hpp>

#include <algorithm>
#include <atomic>
#include <set>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "tables.hpp"

namespace {

namespace wm = wavemeter;

/// Zero divisors, shares above 100%, and counters that only the last dispatches have.
wm::any_profile uneven_profile() {
  std::vector<test::column> columns{{"Duration", {}},    {"TCC_HIT_sum", {}},  {"TCC_MISS_sum", {}},
                                    {"TCC_REQ_sum", {}}, {"TCC_BUSY_sum", {}}, {"GRBM_GUI_ACTIVE", {}}};
  for (int row = 0; row < 30; ++row) {
    const std::vector<double> values{
        1000.0 + row, row % 5 * 7.0, row % 5 * 3.0, row < 25 ? test::none : 11.0 * row, 500.0 * row, 300.0};
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].values.push_back(values[i]);
  }
  return test::profile_of(columns,
                          {.system = wm::system_of_gpu("MI210"), .schema = wm::find_schema("gfx90a")});
}

/// The lines outside tables, and the values within them.
std::set<std::string_view> content_of(std::string_view markdown) {
  std::set<std::string_view> content;
  for (const std::string_view line : wm::detail::split(markdown, '\n')) {
    if (!line.starts_with('|')) content.insert(line);
    for (const std::string_view word : wm::detail::split(line, ' ')) {
      if (std::ranges::count(word, '.') == 1) content.insert(word);
    }
  }
  return content;
}

/// The group, the id, the column and the value of each line that CSV has for these tables.
std::vector<std::string> cells_of(const wm::report& found) {
  std::vector<std::string> cells;
  for (const wm::report_table& table : found.tables) {
    for (std::size_t index = 0; index < table.values.size(); ++index) {
      const std::size_t line = index / table.columns.size();
      const wm::result& value = table.values[index];
      cells.push_back(wm::detail::concat(
          found.groups[line / table.rows.size()].name, ' ', table.rows[line % table.rows.size()].id, ' ',
          table.columns[index % table.columns.size()].title, ' ', value ? wm::exact_number(*value) : ""));
    }
  }
  return cells;
}

std::vector<std::string> cells_in(std::string_view csv) {
  std::vector<std::string> cells;
  for (const std::string_view line : wm::detail::split(csv.substr(csv.find('\n') + 1), '\n')) {
    const std::vector<std::string_view> fields = wm::detail::split(line, ',');
    if (!line.empty())
      cells.push_back(wm::detail::concat(fields[1], ' ', fields[2], ' ', fields[5], ' ', fields[6]));
  }
  return cells;
}

}  // namespace

TEST_CASE("a spooled report is written as one in memory is") {
  const wm::any_profile profile = uneven_profile();
  const wm::analyze_options options{
      .blocks = {"0.1", "1", "17.1", "17.3", "18.2"}, .by = wm::grouping::dispatch, .run = {.threads = 3}};
  const wm::report held = wm::analyze(profile, options);
  using enum wm::report_format;
  for (const wm::report_format format : {csv, wide_csv, json, markdown}) {
    std::string expected;
    wm::write_report(held, [&](std::string_view piece) { expected += piece; }, {format});
    std::string found;
    wm::detail::spooled_cells store{6000};
    wm::detail::write_through(store, profile, options, [&](std::string_view piece) { found += piece; },
                              {format}, {});
    REQUIRE((store.batches() > 2 && store.batches() < 30));
    // Text starts a new table with each batch.
    if (format == markdown) CHECK(content_of(found) == content_of(expected));
    if (format != markdown) CHECK(found == expected);
  }
}

TEST_CASE("workers write each line of CSV once, in order, and take turns at the sink") {
  const wm::any_profile profile = uneven_profile();
  // Several short tables, and ones of many pieces that end within a group.
  const wm::analyze_options options{
      .blocks = {"5", "6", "17", "18.2"}, .by = wm::grouping::dispatch, .run = {.threads = 3}};
  wm::detail::spooled_cells store{GENERATE(10'000U, 4'000'000U)};
  std::string found;
  std::atomic<int> writers{0};
  std::atomic<bool> have_met{false};
  const auto write = [&](std::string_view piece) {
    if (++writers > 1) have_met = true;
    found += piece;
    --writers;
  };
  wm::detail::write_through(store, profile, options, write, {wm::report_format::csv}, {});
  const std::vector<std::string> expected = cells_of(wm::analyze(profile, options));
  REQUIRE(expected.size() > 10'000);
  const bool is_same = cells_in(found) == expected;
  CHECK(is_same);
  CHECK_FALSE(have_met);
}

TEST_CASE("a sink's failure ends the writing, on whichever worker") {
  const wm::report_format format = GENERATE(wm::report_format::csv, wm::report_format::wide_csv);
  int pieces = 0;
  const auto write = [&](std::string_view) {
    if (++pieces == 3) throw wm::error{"the disk is full"};
  };
  CHECK_THROWS_WITH(
      wm::write_analysis(uneven_profile(), {.by = wm::grouping::dispatch, .run = {.threads = 3}}, write,
                         {format}),
      "the disk is full");
  CHECK(pieces == 3);
}
