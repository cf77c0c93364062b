#include "tables.hpp"

#include <support/catch.hpp>
#include <wavemeter/arch/archs.hpp>

namespace {

using namespace test;
using wm::missing_cause;

wm::any_profile small() {
  return profile_of({{"A", {1, 2, 3, 4}},
                     {"Z", {0, 1, 0, 2}},
                     {"O", {0, 0, 0, 0}},
                     {"GAPS", {1, none, 3, none}},
                     {"EMPTY", {none, none, none, none}},
                     {"INFLIGHT", {5, 5, 5, 5}},
                     {"notes", {1, 1, 1, 1}},
                     {"Duration", {100, 200, 300, 400}},
                     {"Grid_Size", {64, 64, 64, 64}}},
                    {.system = {.cu_per_gpu = 10}, .schema = wm::find_schema("gfx90a")});
}

std::string repeated(const std::string& part, std::size_t times) {
  std::string text;
  while (times-- > 0) text += part;
  return text;
}

wm::error failure(const std::string& formula) {
  try {
    eval(formula, small());
  } catch (const wm::error& caught) {
    return caught;
  }
  throw std::logic_error{"no error from " + formula};
}

}  // namespace

TEST_CASE("formulas mean what they do in Python") {
  const std::vector<std::pair<std::string, double>> cases{{"2 ** -1", 0.5},
                                                          {"-2 ** 2", -4},
                                                          {"2 ** 3 ** 2", 512},
                                                          {".5 + 5. + 1e-1 * 10", 6.5},
                                                          {"+3 - -2", 5},
                                                          {"1 < 2 < 3", 1},
                                                          {"3 > 2 > 2", 0},
                                                          {"1 if 0 else 2 if 0 else 3", 3},
                                                          {"not 1 == 2", 1},
                                                          {"0.30000000000000004", 0.1 + 0.2},
                                                          {"ROUND(2.675, 1)", 2.7},
                                                          {"ROUND(1250, -2)", 1200},
                                                          {"ROUND(-2.5)", -2},
                                                          {"SUM(INFLIGHT)  # a comment", 20},
                                                          {"SUM(notes)", 4},
                                                          {"SUM(None != GAPS)", 2},
                                                          {"SUM(GAPS == None)", 2},
                                                          {"COUNT(GAPS or 1)", 2},
                                                          {"SUM(A if (Z != 0) | (A > 2) else 0)", 9},
                                                          {"SUM(EndNs - BeginNs)", 1000},
                                                          {"SUM(grd) / $numCU", 25.6},
                                                          {"A / Z", 10.0 / 3},
                                                          {"COUNT(SQ_WAVES)", 0},
                                                          {"SUM(1 if SQ_WAVES == None else SQ_WAVES)", 4}};
  for (const auto& [formula, expected] : cases) {
    INFO(formula);
    CHECK(eval(formula, small()).value() == expected);
  }
  CHECK(eval("A / Z", small(), {.average = wm::averaging::mean}).value() == 2);
  CHECK(eval("SUM(A / $denom)", small(), {.per = wm::normalization::per_second}).value() == Approx(4e7));
}

TEST_CASE("a missing result says why") {
  const std::vector<std::tuple<std::string, missing_cause, std::string>> cases{
      {"AVG(A / SQ_WAVES)", missing_cause::not_collected, "SQ_WAVES"},
      {"AVG(A * EMPTY) + 1", missing_cause::not_collected, "EMPTY"},
      {"POOLED(A / EMPTY)", missing_cause::not_collected, "EMPTY"},
      {"AVG(SQ_WAVES / Z if Z != 0 else None)", missing_cause::not_collected, "SQ_WAVES"},
      {"AVG(A / $max_sclk)", missing_cause::unknown_spec, "max_sclk"},
      {"AVG(A / O)", missing_cause::zero_divisor, "divisor"},
      {"AVG(A / O if O != 0 else None)", missing_cause::zero_divisor, "divisor"},
      {"POOLED(A / O)", missing_cause::zero_divisor, "divisor"},
      {"MAX(A - AVG(A / O))", missing_cause::zero_divisor, "divisor"},
      {"SUM(A * 1e308)", missing_cause::no_value, "finite"},
      {"STD(A if A == 1 else None)", missing_cause::no_value, "two values"}};
  for (const auto& [formula, cause, words] : cases) {
    INFO(formula);
    const wm::result found = eval(formula, small());
    CHECK(found.cause() == cause);
    CHECK_THAT(std::string{found.why()}, mentions(words));
    CHECK_THROWS_WITH(found.value(), mentions(words));
  }
  CHECK(eval("AVG(A)", {small(), {}}).why() == "there are no dispatches");
}

TEST_CASE("an error points at its column and suggests the nearest name") {
  const std::vector<std::tuple<std::string, std::size_t, std::string>> cases{
      {"AVG(A", 6, "')'"},
      {"AVG(A) +", 9, "expected a value"},
      {"1 2", 3, "expected an operator"},
      {"", 1, "a value"},
      {"2x", 1, "not a number"},
      {"1e999", 1, "not a number"},
      {"A if Z", 7, "'else'"},
      {"A + else", 5, "a value"},
      {"1 + SUMM(A)", 5, "did you mean SUM?"},
      {"SUM(SQ_WAVS)", 5, "did you mean SQ_WAVES?"},
      {"TCC_HITS_sum", 1, "did you mean TCC_HIT_sum?"},
      {"2 * $cu_per_gpus", 5, "did you mean $cu_per_gpu?"},
      {"cu_per_gpu", 1, "did you mean $cu_per_gpu?"},
      {"l2.hitrate", 1, "did you mean l2.hit_rate?"},
      {"MOD(1)", 1, "MOD takes 2 arguments, not 1"},
      {"QUANTILE(A, A)", 1, "from 0 to 1"},
      {"QUANTILE(A, -0.5)", 1, "from 0 to 1"},
      {"A > 0 & Z > 0", 7, "parentheses"},
      {"A \xC3\x97 2", 3, "ASCII"},
      {"TCC_HIT[32]", 1, "instances 0 to 31 on gfx90a"},
      {"SQ_WAVES[0]", 1, "no instances"},
      {"TCC_HIT[channel]", 1, "per-channel"},
      {"1 + 'text'", 5, "text"},
      {"SQ_INSTS_VALU_MFMA_MOPS_F8", 1, "neither on gfx90a"}};
  for (const auto& [formula, column, words] : cases) {
    INFO(formula);
    CHECK(failure(formula).where().column == column);
    CHECK_THAT(failure(formula).cause(), mentions(words));
  }
  CHECK(std::string{failure("1 + * 2").what()} == "column 5: expected a value\n  1 + * 2\n      ^");
}

TEST_CASE("formulas are limited in depth and size, on every recursive edge") {
  CHECK(eval(repeated("(", 64) + "1" + repeated(")", 64), small()).value() == 1);
  CHECK(eval("0" + repeated("+1", 30000), small()).value() == 30000);
  for (const char* level : {"(", "-", "not ", "2**", "1 if 1 else ", "AVG("}) {
    CHECK_THAT(failure(repeated(level, 5000) + "1").cause(), mentions("nests more than 64"));
  }
  CHECK_THAT(failure("0" + repeated("+1", 40000)).cause(), mentions("64 KiB"));
  // Each level of chained comparisons doubles the code.
  CHECK_THAT(failure(repeated("(0<", 40) + "A" + repeated("<9)", 40)).cause(), mentions("64 KiB"));
}

TEST_CASE("a sum comes from its column, else the plain counter, else all the instances") {
  const column first{"TCC_HIT[0]", {1}};
  const column second{"TCC_HIT[1]", {2}};
  CHECK(eval("TCC_HIT_sum", profile_of({first, second, {"TCC_HIT", {5}}, {"TCC_HIT_sum", {9}}})).value() ==
        9);
  CHECK(eval("TCC_HIT[all]", profile_of({first, second, {"TCC_HIT_sum", {9}}})).value() == 3);
  CHECK(eval("TCC_HIT_sum", profile_of({first, second, {"TCC_HIT", {5}}})).value() == 5);
  CHECK(eval("TCC_HIT_sum", profile_of({first, second})).value() == 3);
  CHECK_FALSE(eval("TCC_HIT_sum", profile_of({first, second, {"TCC_HIT[3]", {4}}})).has_value());
  CHECK_FALSE(eval("TCC_HIT_sum", profile_of({first, second}, {.system = {.total_l2_chan = 4}})).has_value());
  CHECK(eval("TCC_EA0_RDREQ_sum", profile_of({{"tcc_ea_rdreq_sum", {7}}})).value() == 7);
}

TEST_CASE("a formula with an accumulator takes its other counters from the same pass") {
  const auto profile = profile_of({{"GRBM_GUI_ACTIVE", {50}, 0},
                                   {"SQ_WAVES", {2}, 0},
                                   {"SQ_LEVEL_WAVES_ACCUM", {100}, 1},
                                   {"GRBM_GUI_ACTIVE", {10}, 1}});
  CHECK(eval("GRBM_GUI_ACTIVE", profile).value() == 50);
  CHECK(eval("SQ_LEVEL_WAVES_ACCUM / GRBM_GUI_ACTIVE / SQ_WAVES", profile).value() == 5);
}

TEST_CASE("NOISE_CLAMP warns from one percent of its reference") {
  const auto warns = [](double difference) {
    const std::array formulas{wm::runtime("SUM(NOISE_CLAMP(D, 1000))")};
    const wm::evaluation found = wm::evaluate_all(formulas, profile_of({{"D", {difference, 3}}}));
    CHECK(found.values[0].value() == 3);
    return !found.warnings.empty();
  };
  CHECK_FALSE(warns(-9));
  CHECK(warns(-10));
}
