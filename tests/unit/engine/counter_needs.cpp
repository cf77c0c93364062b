// `needs_of` names every counter that a report reads, or the files would be read again.

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/needs_of.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/read/system.hpp>

#include <set>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace {

namespace wm = wavemeter;

std::set<std::string> stems_of(const std::vector<std::string>& names) {
  std::set<std::string> stems;
  for (const std::string& name : names)
    stems.insert(wm::detail::folded_name(wm::detail::without_sum_suffix(name.substr(0, name.find('[')))));
  return stems;
}

/// The counters that the program reads of a profile that has them all.
std::vector<std::string> counters_in_program(const wm::system_info& system,
                                             const wm::analyze_options& options) {
  using namespace wm::detail;
  const wm::schema_info* const schema = wm::find_schema(system.gpu_arch);
  std::vector<column_info> columns;
  for (const wm::counter_info& counter : schema->counters) columns.push_back({std::string{counter.name}});
  const std::size_t counters = columns.size();
  for (const char* name :
       {"Duration", "Grid_Size", "Workgroup_Size", "Arch_VGPR", "SGPR", "LDS_Per_Workgroup"})
    columns.push_back({name});
  const column_index index{columns};
  const catalog_model& model = model_or_builtin(nullptr);
  report_contents contents{.panels = true, .overview = true};
  if (options.blocks.empty() || options.blocks.front() == "advice") contents.advised_kernels = 0;
  const report_plan plan{{&index, &system, schema, &model, options.per}, model, options, contents};
  std::vector<std::string> read;
  for (const program* code : {&plan.code(), plan.code().by_kernel()}) {
    for (const stage& each : code != nullptr ? code->stages() : std::span<const stage>{}) {
      for (const column_id column : each.columns) {
        if (column < counters) read.push_back(columns[column].name);
      }
    }
  }
  return read;
}

}  // namespace

TEST_CASE("a job's needs cover what its program reads") {
  const wm::system_info system = wm::system_of_gpu(GENERATE("MI100", "MI210", "MI355X", "8060S"));
  const std::vector<wm::analyze_options> jobs{{},
                                              {.blocks = {"2"}, .per = wm::normalization::per_wave},
                                              {.blocks = {"4"}},
                                              {.blocks = {"advice"}},
                                              {.blocks = {"l2.hit_rate"}, .for_comparison = true}};
  for (const wm::analyze_options& job : jobs) {
    const std::set<std::string> read = stems_of(counters_in_program(system, job));
    REQUIRE_FALSE(read.empty());
    for (const std::string& arch : {system.gpu_arch, std::string{}}) {
      std::set<std::string> unforeseen = read;
      for (const std::string& name : stems_of(wm::needs_of(job, arch).names)) unforeseen.erase(name);
      CHECK(unforeseen == std::set<std::string>{});
    }
  }
}

TEST_CASE("a job needs little else") {
  const wm::counter_needs needs = wm::needs_of({.blocks = {"l2.hit_rate"}, .sort = "SQ_WAVES"}, "gfx90a");
  const std::set<std::string> stems = stems_of(needs.names);
  CHECK((stems.contains("TCC_HIT") && stems.contains("TCC_MISS") && stems.contains("SQ_WAVES")));
  CHECK((stems.size() < 10 && needs.all_up_to == 0));
  CHECK(wm::needs_of({.blocks = {"1"}}, "gfx90a").all_up_to == 40);
  CHECK(wm::needs_of({.blocks = {"1.2"}}, "gfx90a").all_up_to > 50'000);
}
