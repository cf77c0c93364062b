// Hidden from a plain run, since they need ../shared: tests/workloads/CMakeLists.txt runs them.

#include "same_findings.hpp"

#include <wavemeter/read/load.hpp>

#include <algorithm>

#include <support/files.hpp>

TEST_CASE("the summary of a real profile gives its roofline, its advice and its warnings", "[.shared]") {
  namespace wm = wavemeter;
  const std::string name = GENERATE(
      "workloads/dense_gfx906", "workloads/dense_gfx908", "workloads/dense_gfx90a", "workloads/dense_gfx940",
      "workloads/dense_gfx941", "workloads/dense_gfx942", "workloads/dense_gfx950",
      "workloads/broken_rounded_timestamps", "workloads/roofline_only_mi200", "workloads/sq_only_mi200",
      "workloads/v1_mixbench_mi200", "workloads/vcopy_mi350", "field/lds_conflicts", "field/v1_gemm");
  CAPTURE(name);
  const wm::any_profile profile = wm::load(test::source_folder() / "../shared" / name);
  same::check_summary(wm::summarize(profile, {.blocks = {"4", "advice"}}), profile);
  CHECK(std::ranges::is_permutation(wm::advise(wm::summarize(profile, {.blocks = {"advice"}})).warnings,
                                    wm::advise(profile).warnings));
}
