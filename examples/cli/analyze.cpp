#include "commands.hpp"
#include "profile_flags.hpp"

#include <command_line/console.hpp>

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/text_table.hpp>

#include <memory>

namespace cli {
namespace {

namespace wm = wavemeter;

struct analyze_flags {
  profile_flags input;
  selection_flags selection;
  metric_flags metrics;
  wm::analyze_options report;
  std::string format = "text";
  unsigned decimals = 2;
};

void print_text(const wm::report& found, unsigned decimals) {
  using namespace wm::detail;
  for (const wm::report_table& table : found.tables) {
    std::vector<text_column> columns{{"Id"}, {"Metric", column_fit::cut}, {"Unit"}};
    for (const auto& column : table.columns) columns.push_back({column.title, column_fit::right});
    text_table text{columns};
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      std::vector<text_cell> cells{table.rows[row].id, table.rows[row].name, table.rows[row].unit};
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const wm::result& value = table.at(row, column);
        cells.emplace_back(value ? grouped_number(*value, decimals)
                                 : std::string{table.rows[row].text_in(column)});
      }
      text.add_row(cells);
    }
    print(paragraph(table.id + ' ' + table.title, 100) + text.render(stdout_style()) + '\n');
  }
}

int analyze(const analyze_flags& flags) {
  const wm::any_profile profile = flags.input.open_one();
  const wm::catalog metrics = flags.metrics.catalog_for(profile.system().gpu_arch);
  wm::analyze_options options = flags.report;
  options.per = flags.metrics.per;
  options.average = flags.metrics.average;
  options.metrics = &metrics;
  options.run = flags.input.run();
  const wm::report found = wm::analyze(flags.selection.select(profile), options);
  warn_all(found.warnings);
  if (flags.format == "csv") {
    wm::write_csv({&found, 1}, print);
  } else {
    print_text(found, flags.decimals);
  }
  return success;
}

}  // namespace

command analyze_command() {
  const auto flags = std::make_shared<analyze_flags>();
  return {.name = "analyze",
          .summary = "Print a profile's metric panels.",
          .groups = {flags->input.input_flags(),
                     flags->selection.flags(),
                     flags->metrics.flags(),
                     {"Report",
                      {{"-b,--block", "BLOCK", "Panels, tables or metrics.", into(flags->report.blocks)},
                       {"-t,--time-unit", "UNIT", "The unit of times.",
                        one_of(flags->report.time, wm::detail::time_unit_names)},
                       {"--by", "GROUP", "Report each group.",
                        one_of(flags->report.by, wm::detail::grouping_names)},
                       {"--decimal", "N", "Digits after the point.", into(flags->decimals)},
                       {"--format", "FORMAT", "The format.", one_of(flags->format, {"text", "csv"})}}},
                     flags->input.run_flags()},
          .run = [flags] { return analyze(*flags); }};
}

}  // namespace cli
