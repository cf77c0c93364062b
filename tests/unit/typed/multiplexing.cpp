// The multiplexer and the readers must make the same of the same launches. The values are synthetic.

#include <support/catch.hpp>
#include <support/files.hpp>

#include <wavemeter/arch/gfx90a.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/eval/multiplex/multiplexer.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/read/load.hpp>

#include <random>

namespace {

TEST_CASE("launches committed in any order give what their file gives") {
  namespace wm = wavemeter;
  using wm::detail::multiplexer;
  using wm::detail::set_layout;
  std::mt19937 random{GENERATE(range(0U, 25U))};
  const wm::detail::counter_sets sets{{"TCC_HIT", "GRBM_GUI_ACTIVE"},
                                      {"TCC_MISS", "SQ_WAVES"},
                                      {"SQ_LEVEL_WAVES_ACCUM", "GRBM_GUI_ACTIVE"},
                                      {"TCC_REQ", "SQ_WAVES"}};
  std::vector<wm::any_formula> formulas;
  for (const char* text :
       {"SUM(TCC_HIT * TCC_MISS * Duration)", "SUM(SQ_LEVEL_WAVES_ACCUM / GRBM_GUI_ACTIVE)",
        "SUM(GRBM_GUI_ACTIVE)", "MEDIAN(SQ_WAVES - TCC_REQ)", "SUM(Duration)"})
    formulas.push_back(wm::runtime(text));
  const wm::system_info system;
  multiplexer live{wm::gfx90a::info, sets, wm::like_launches::same_shape,
                   [&](const wm::detail::column_index& columns) {
                     return wm::detail::compile_recording(formulas, {&columns, &system, &wm::gfx90a::info});
                   }};

  std::string file =
      "Dispatch_ID,GPU_ID,Kernel_Name,Grid_Size,Start_Timestamp,End_Timestamp,Counter_Name,Counter_Value\n";
  std::vector<multiplexer::turn*> running;
  const auto commit_some = [&](std::size_t leave) {
    std::shuffle(running.begin(), running.end(), random);
    for (; running.size() > leave; running.pop_back()) live.commit(*running.back());
  };
  for (unsigned id = 0, launches = 30 + static_cast<unsigned>(random() % 90); id < launches; ++id) {
    // The first few are alike, so that the file shows every set.
    const auto pick = [&](unsigned choices) {
      return id < sets.size() ? 0U : static_cast<unsigned>(random() % choices);
    };
    const std::string kernel(1 + pick(3), 'k');
    const wm::detail::likeness shape{pick(2), live.kernel(kernel), 64U << pick(2)};
    multiplexer::turn& turn = *running.emplace_back(&live.next(shape));
    const double duration = turn.values[set_layout::place_of_field("Duration")] = 1 + pick(1000);
    for (std::size_t i = 0; i < sets[turn.set].size(); ++i) {
      const double value = turn.values[live.layout().sets[turn.set].places[i].sum] =
          static_cast<double>(1 + random() % 1000);
      file += fmt::format("{},{},{},{},0,{},{},{}\n", id, shape.place, kernel, shape.grid, duration,
                          sets[turn.set][i], value);
    }
    if (random() % 16 == 0) commit_some(random() % 8);
  }
  commit_some(0);
  const wm::summary recorded = std::move(live).finish();

  test::scratch_folder folder;
  const wm::summary read = wm::summarize_formulas(formulas, wm::load(folder.write("turns.csv", file)));
  const wm::summary stored = wm::summary::deserialize(recorded.serialize());
  for (const std::string& kernel : read.kernels()) {
    const std::vector<wm::result> expected = read.values(kernel);
    const std::vector<wm::result> found = stored.values(kernel);
    CHECK(stored.dispatches(kernel) == read.dispatches(kernel));
    for (std::size_t i = 0; i < formulas.size(); ++i) {
      CAPTURE(kernel, i);
      CHECK(std::abs(found[i].value_or(-1) - expected[i].value_or(-1)) <=
            1e-12 * std::abs(expected[i].value_or(1)));
      CHECK(found[i].launches() == expected[i].launches());
    }
  }
  CHECK(recorded.values().front().launches() < recorded.dispatches() / 2);
  CHECK(recorded.warnings().size() == read.warnings().size());
}

}  // namespace
