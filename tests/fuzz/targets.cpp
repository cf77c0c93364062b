#include "targets.hpp"

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/ext/rocprofv3_json.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/write/text.hpp>

#include <array>
#include <cmath>
#include <filesystem>
#include <stdexcept>

#include "../support/files.hpp"

namespace wm = wavemeter;

namespace {

const wm::any_profile& small_profile() {
  static const wm::any_profile profile = [] {
    test::scratch_folder folder;
    return wm::load(
        folder.write("small.csv",
                     "Dispatch_ID,Kernel_Name,Start_Timestamp,End_Timestamp,SQ_WAVES,A,TCC_HIT[0]\n"
                     "0,a,10,20,4,0,1\n1,b,30,70,8,,2\n2,a,80,90,16,-2.5,3\n"),
        {.gpu = "MI300X"});
  }();
  return profile;
}

void check_value(double value) {
  if (std::isinf(value)) throw std::logic_error{"an infinite value got through"};
}

/// Clear errors are the right answer to most inputs.
void unless_refused(const auto& action) {
  try {
    action();
  } catch (const wm::error& refusal) {
    if (refusal.cause().empty()) throw std::logic_error{"an error without a cause"};
  }
}

using file_names = std::array<std::string_view, 10>;

constexpr file_names counter_files{"pmc_perf.csv",
                                   "SQ_LEVEL_WAVES.csv",
                                   "sysinfo.csv",
                                   "roofline.csv",
                                   "1_agent_info.csv",
                                   "1_counter_collection.csv",
                                   "2_counter_collection.csv",
                                   "1_kernel_trace.csv",
                                   "pmc_2/a/3_counter_collection.csv",
                                   "b/pmc_perf.csv"};
constexpr file_names annotated_files{"1_results.json",
                                     "1_marker_api_trace.csv",
                                     "1_pc_sampling_stochastic.csv",
                                     "1_pc_sampling_host_trap.csv",
                                     "1_kernel_trace.csv",
                                     "1_counter_collection.csv",
                                     "2_results.json",
                                     "2_marker_api_trace.csv",
                                     "results_pmc_perf_0.csv",
                                     "ml_api_trace_pmc_perf_0_marker_api_trace.csv"};

void write_parts(test::scratch_folder& folder, std::string_view text, const file_names& names) {
  for (std::string_view part : wm::detail::split(text, '\f')) {
    std::size_t name = 0;
    if (!part.empty() && wm::detail::is_digit(part.front())) {
      name = static_cast<std::size_t>(part.front() - '0');
      part.remove_prefix(1);
    }
    if (!part.empty()) folder.write(names.at(name), part);
  }
}

}  // namespace

namespace fuzz {

void formula(std::string_view text) {
  const wm::any_profile& profile = small_profile();
  unless_refused([&] { check_value(*wm::evaluate(wm::runtime(text), profile)); });
}

void metrics(std::string_view text) {
  const wm::any_profile& profile = small_profile();
  unless_refused([&] {
    wm::catalog metrics = wm::catalog::builtin();
    metrics.add_text(text);
    wm::analyze(profile, {.blocks = {"90"}, .metrics = &metrics});
  });
}

void csv(std::string_view text) {
  test::scratch_folder folder;
  write_parts(folder, text, counter_files);
  unless_refused([&] {
    const wm::any_profile profile = wm::load(folder.path());
    const wm::detail::table& table = table_of(profile);
    for (wm::detail::column_id id = 0; id < table.columns().columns().size(); ++id) {
      for (wm::detail::row_index row = 0; row < table.size(); ++row) check_value(table.value(id, row));
    }
  });
}

void annotations(std::string_view text) {
  test::scratch_folder folder;
  write_parts(folder, text, annotated_files);
  unless_refused([&] {
    const wm::any_profile profile =
        wm::load(folder.path(), {.formats = {wm::rocprofv3_json_format()}, .samples_alone = true});
    const wm::grouping by = profile.has_operators() ? wm::grouping::operator_path : wm::grouping::none;
    const wm::report found =
        wm::analyze(profile, {.blocks = {"0", profile.has_samples() ? "21" : "1"}, .by = by});
    for (const wm::report_table& table : found.tables) {
      for (const wm::result& value : table.values) check_value(*value);
    }
    if (wm::to_text(found).find('\x1b') != std::string::npos)
      throw std::logic_error{"a control character got through"};
  });
}

}  // namespace fuzz
