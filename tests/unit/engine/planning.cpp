// Planning for formulas within what a collector offers, as an in-process tool does.

#include <support/catch.hpp>
#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/passes/planner.hpp>
#include <wavemeter/catalog/passes/sdk_facts.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/write/plan_files.hpp>

namespace {

namespace wm = wavemeter;

wm::pass_plan plan_without(std::string_view refused, const std::vector<wm::any_formula>& formulas) {
  return wm::detail::plan_within(*wm::find_schema("gfx942"), {.blocks = {"2"}}, formulas,
                                 [&](std::string_view counter) { return counter != refused; });
}

}  // namespace

TEST_CASE("a formula that lacks a counter is named, and its other counters are left out") {
  const auto plan =
      plan_without("TCC_MISS", {wm::runtime("2 * l2.hit_rate"), wm::runtime("channel.requests[7]")});
  CHECK(wm::rocprofv3_input(plan) == "pmc: TCC_REQ[7]\n");
  REQUIRE(plan.lost.size() == 1);
  CHECK(plan.lost[0].key == "2 * l2.hit_rate");
  CHECK(plan.lost[0].counter == "TCC_MISS");
}

TEST_CASE("a stand-in keeps a formula that lacks a counter") {
  const auto plan = plan_without("SQ_INSTS_VALU_MFMA_MOPS_F8", {wm::runtime("roofline.flops")});
  CHECK(plan.lost.empty());
  CHECK_THAT(wm::rocprofv3_input(plan), mentions("MOPS_F16") && !mentions("MOPS_F8"));
}

TEST_CASE("an event has its arch's number and the SDK's spelling") {
  const auto event = wm::detail::sdk_event_of("gfx906", "TCC_EA0_RDREQ").value();
  CHECK((event.name == "TCC_EA_RDREQ" && event.block == "TCC" && event.event == 41));
  CHECK_FALSE(wm::detail::sdk_event_of("gfx906", "SQ_WAVE_CYCLES"));
  CHECK_FALSE(wm::detail::sdk_event_of("gfx942", "SQ_LEVEL_WAVES_ACCUM"));
  CHECK_FALSE(wm::detail::sdk_event_of("gfx1100", "SQ_WAVES"));
}

TEST_CASE("groups that exceed an environment variable are refused") {
  wm::pass_plan plan = wm::plan_passes(*wm::find_schema("gfx950"));
  CHECK_THAT(wm::rocprofv3_groups(plan), mentions("pmc_groups"));
  const auto passes = plan.passes;
  for (int i = 0; i < 2; ++i) plan.passes.insert(plan.passes.end(), passes.begin(), passes.end());
  CHECK_THROWS_WITH(wm::rocprofv3_groups(plan), mentions("too many names"));
}
