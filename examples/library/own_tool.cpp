// A tool of one's own: each kernel's L2 hit rate, as a table and in a file. Usage: example_own_tool PROFILE
// CSV

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/needs_of.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/output_file.hpp>
#include <wavemeter/write/progress_bar.hpp>
#include <wavemeter/write/text_table.hpp>

#include <fmt/format.h>

namespace wm = wavemeter;

int main(int argc, char** argv) try {
  if (argc != 3) throw wm::error{"usage: example_own_tool PROFILE CSV"};
  wm::progress_bar bar;
  const wm::analyze_options job{.blocks = {"l2.hit_rate"}, .by = wm::grouping::kernel};
  const auto needs = [&](std::string_view arch) { return wm::needs_of(job, arch); };
  const wm::any_profile profile =
      wm::load(argv[1], {.run = {.progress = bar.track("reading")}, .needs = needs});
  const wm::report found = wm::analyze(profile, job);
  bar.clear();

  wm::text_table table{{{"Kernel", wm::column_fit::cut}, {"L2 hits, %", wm::column_fit::right}}};
  std::string csv = "kernel,hit_rate\n";
  for (std::size_t i = 0; i < found.groups.size(); ++i) {
    const std::string& kernel = found.groups[i].name;
    const wm::result& rate = *found.find("l2.hit_rate", wm::statistic::avg, i);
    table.add_row({kernel, rate ? wm::grouped_number(*rate, 1) : "n/a"});
    csv += fmt::format("{},{}\n", wm::csv_field(kernel), rate ? wm::exact_number(*rate) : "");
  }
  fmt::print("{}", table.render({.width = 80}));
  wm::write_output_file(argv[2], csv);
} catch (const wm::error& fault) {
  fmt::print(stderr, "{}\n", fault.what());
  return 1;
}
