// Stand-ins, notes, warnings and doubts, as a user's metric file writes them.

#include "tables.hpp"

#include <support/catch.hpp>
#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/summarize.hpp>

namespace {

using namespace test;

constexpr std::array<wm::counter_info, 2> disk_counters{{{"BYTES"}, {"READS"}}};
constexpr wm::schema_info disk_schema{"disk", disk_counters};

wm::catalog disk_metrics(const std::string& more = {}) {
  wm::catalog metrics{disk_schema};
  metrics.add_text(R"(
    let disk.bytes = BYTES note "counts metadata"
      instead 1024 * KIB note "rounded" warn "KIB may wrap"
      instead 512 * SECTORS
    metric disk.size [%] = disk.bytes / READS peak 4096
    doubt READS BYTES "$counters stuck at $value" when MIN(counter) == MAX(counter) show MAX(counter)
    panel 1 "Disk" table 1 "Reads" (Avg, Peak) "Size" disk.size)" +
                   more);
  return metrics;
}

wm::evaluation size_from(const std::vector<column>& columns) {
  const wm::catalog metrics = disk_metrics();
  const std::array formulas{wm::runtime("disk.size")};
  return wm::evaluate_all(formulas, profile_of(columns, {.schema = &disk_schema}), {.metrics = &metrics});
}

}  // namespace

TEST_CASE("the first stand-in that a profile can give is taken, with what it has to say") {
  const wm::evaluation raw = size_from({{"BYTES", {6, 12}}, {"KIB", {1, 1}}, {"READS", {1, 2}}});
  CHECK((raw.values[0].value() == 6 && raw.values[0].note() == "counts metadata" && raw.warnings.empty()));

  const wm::evaluation rounded = size_from({{"KIB", {1, 2}}, {"SECTORS", {9, 9}}, {"READS", {1, 2}}});
  CHECK((rounded.values[0].value() == 1024 && rounded.values[0].note() == "rounded; counts metadata"));
  CHECK(rounded.warnings == std::vector<std::string>{"KIB may wrap"});

  CHECK(size_from({{"SECTORS", {1, 2}}, {"READS", {1, 2}}}).values[0].note() == "counts metadata");
  CHECK(size_from({{"READS", {1, 2}}}).values[0].why() == "counter BYTES was not collected");
}

TEST_CASE("a value that cannot be had warns of nothing") {
  CHECK(size_from({{"KIB", {1, 1}}}).warnings.empty());
}

TEST_CASE("notes, warnings and doubts reach a report through a stored summary") {
  const wm::catalog metrics = disk_metrics();
  const wm::any_profile profile = profile_of({{"KIB", {1, 2}}, {"READS", {3, 3}}},
                                             {.schema = &disk_schema, .warnings = {"from reading"}});
  const wm::report direct = wm::analyze(profile, {.metrics = &metrics});
  CHECK(direct.warnings == std::vector<std::string>{"from reading", "READS stuck at 3", "KIB may wrap"});
  CHECK_THAT(std::string{direct.find("disk.size")->note()}, mentions("above 100%") && mentions("rounded"));

  const wm::report stored =
      wm::to_report(wm::summary::deserialize(wm::summarize(profile, {.metrics = &metrics}).serialize()));
  CHECK(stored.warnings == direct.warnings);
  CHECK(stored.find("disk.size")->note() == direct.find("disk.size")->note());
}

TEST_CASE("merged summaries have each profile's warnings, once") {
  const wm::catalog metrics = disk_metrics();
  const auto summary_of = [&](std::vector<std::string> warnings) {
    return wm::summarize(
        profile_of({{"BYTES", {1, 2}}}, {.schema = &disk_schema, .warnings = std::move(warnings)}),
        {.metrics = &metrics});
  };
  wm::summary total = summary_of({"both", "first"});
  total.merge(wm::summary::deserialize(summary_of({"both", "second"}).serialize()));
  CHECK(wm::to_report(total).warnings == std::vector<std::string>{"both", "first", "second"});
}

TEST_CASE("stand-ins and doubts are checked on loading") {
  CHECK_THROWS_WITH(disk_metrics(" let my.a = BYTES instead my.a"), mentions("cycle"));
  CHECK_THROWS_WITH(disk_metrics(" let my.a = BYTES instead $nothing"), mentions("unknown variable"));
  CHECK_THROWS_WITH(disk_metrics(" let my.a = BYTES note 3"), mentions("expected what to say"));
  CHECK_THROWS_WITH(disk_metrics(R"( doubt WRITES "x" when counter == 0)"),
                    mentions("unknown counter WRITES"));
}
