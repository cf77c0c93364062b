// A summary that a release serialized must still open and merge.

#include "stored_requests.hpp"

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/eval/recorder.hpp>
#include <wavemeter/ext/yaml.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/read/load.hpp>

#include <sstream>

#include <support/catch.hpp>
#include <support/files.hpp>

namespace wm = wavemeter;
using gpu = wm::gfx90a;

using stored::check_same_values;

TEST_CASE("a summary of panel 2 from release 1.0.0 merges into one of the same request") {
  wm::any_recorder recorder = stored::recorder_of("gfx90a", {.blocks = {"2"}});
  wm::summary total = recorder.results();
  total.merge(wm::summary::deserialize(stored::bytes_of("summary_panel_2_1.bin")));
  // What that release made of it.
  CHECK(wm::to_report(total).find("l2.hit_rate")->value() == 56.108632025212394);
  CHECK(wm::to_report(total).find("valu.flops")->value() == 52834.311456310686);

  wm::any_recorder later = recorder.fork();
  stored::feed(later, 6, 9);
  total.merge(later.results());
  stored::feed(recorder, 1, 9);
  check_same_values(total, recorder.results());
}

TEST_CASE("so does a summary that it made of a profile") {
  const wm::any_profile profile = wm::load(test::source_folder() / "tests/stored/workloads/sample");
  wm::summary twice = wm::summarize(profile, {.blocks = {"2"}});
  wm::summary total = wm::summary::deserialize(stored::bytes_of("summary_of_profile_1.bin"));
  total.merge(twice);
  twice.merge(twice);
  CHECK(total.dispatches() == 8);
  check_same_values(total, twice);
}

TEST_CASE("the summaries of release 1.0.0 are recognised on each arch, and with each option") {
  std::istringstream lines{stored::bytes_of("summaries_without_dispatches_1.txt")};
  int requests = 0;
  int per = 0;
  int average = 0;
  for (std::string arch, block, digits; lines >> arch >> block >> per >> average >> digits; ++requests) {
    std::string bytes;
    for (std::size_t at = 0; at < digits.size(); at += 2)
      bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
    wm::analyze_options options{.per = wm::normalization{per}, .average = wm::averaging{average}};
    if (block != "all") options.blocks = {block};
    wm::summary total = stored::recorder_of(arch, options).results();
    CAPTURE(arch, block);
    CHECK_NOTHROW(total.merge(wm::summary::deserialize(bytes)));
  }
  CHECK(requests == 14);
}

TEST_CASE("so is its summary of the built-in variables") {
  const std::array formulas{wm::runtime("$numActiveCUs + 8 * GRBM_GUI_ACTIVE + 32 * $GRBM_COUNT_PER_XCD"),
                            wm::runtime("$kernelBusyCycles * $hbmBandwidth + 1000 * SQ_WAVES / $denom")};
  wm::any_recorder recorder = wm::record_formulas(
      gpu::info, formulas, {.system = stored::machine("gfx90a"), .per = wm::normalization::per_second});
  wm::summary total = recorder.results();
  total.merge(wm::summary::deserialize(stored::bytes_of("summary_of_variables_1.bin")));
  stored::feed(recorder, 1, 5);
  check_same_values(total, recorder.results());
}

TEST_CASE("so is its summary of AMD's panel files") {
  const wm::catalog panels = wm::load_panel_files(test::source_folder() / "tests/stored/panels", "gfx90a");
  wm::any_recorder recorder = stored::recorder_of("gfx90a", {.metrics = &panels});
  wm::summary total = recorder.results();
  total.merge(wm::summary::deserialize(stored::bytes_of("summary_of_panel_files_1.bin")));
  stored::feed(recorder, 1, 5);
  check_same_values(total, recorder.results());
}

TEST_CASE("a summary of format 1 gives the values of the stored sample") {
  wm::recorder<gpu> recorder{
      {wm::sum(gpu::SQ_WAVES), wm::median(gpu::Duration), wm::max(gpu::SQ_WAVES - wm::avg(gpu::SQ_WAVES))}};
  wm::summary total = recorder.results();
  total.merge(wm::summary::deserialize(stored::bytes_of("summary_1.bin")));

  CHECK(total.dispatches() == 4);
  CHECK(total.values()[0].value() == 663'552);
  CHECK(total.values()[1].value() == (637'450 + 848'240) / 2.0);
  CHECK(total.values()[2].value() == 524'288 - 663'552 / 4.0);
}
