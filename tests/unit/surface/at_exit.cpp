// A profiler's finaliser is an `atexit` handler that was registered before the library was first used, so it
// runs after any static of the library's would have been destroyed.

#include "stored_requests.hpp"

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/roofline.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/write/html.hpp>
#include <wavemeter/write/json.hpp>
#include <wavemeter/write/svg.hpp>
#include <wavemeter/write/text.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>

namespace {

namespace wm = wavemeter;

std::size_t hash_of_all_output() {
  wm::any_recorder recorder = stored::recorder_of("gfx90a", {.blocks = {"0", "2", "4", "advice"}});
  stored::feed(recorder, 1, 3);
  recorder.commit("without values");
  const wm::summary found = wm::summary::deserialize(recorder.results().serialize());
  const wm::report panels = wm::to_report(found, wm::grouping::kernel);
  const wm::any_profile profile = wm::load(test::source_folder() / "tests/stored/workloads/sample");
  return std::hash<std::string>{}(fmt::format(
      "{}{}{}{}{}{}", panels, wm::to_json(panels), wm::advise(found), wm::roofline_svg(wm::roofline(found)),
      wm::to_html(wm::take_survey(profile, {.blocks = {"0", "2"}})),
      wm::detail::percent_change(wm::result{0.0}, wm::result{1.0}).why()));
}

std::optional<std::size_t> hash_before_exit;

void finalise() {
  if (!hash_before_exit || hash_of_all_output() == hash_before_exit) return;
  std::puts("the output at exit differs from that before it");
  std::abort();
}

// Before every ordinary initialiser, whichever test comes first.
[[gnu::constructor(101)]] void register_finaliser() {
  if (std::atexit(finalise) != 0) std::abort();
}

}  // namespace

TEST_CASE("the library gives the same output from a handler that runs at exit") {
  hash_before_exit = hash_of_all_output();
  CHECK(hash_of_all_output() == hash_before_exit);
}
