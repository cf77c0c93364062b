// A report whose values wait in a file is the report that holds them.

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/write/data/spooled_cells.hpp>
#include <wavemeter/write/stream.hpp>

#include <algorithm>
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
