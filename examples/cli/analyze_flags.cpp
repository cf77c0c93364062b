#include "analyze_flags.hpp"

#include <wavemeter/catalog/roofline.hpp>

#include <fmt/format.h>

#include <array>
#include <utility>

namespace cli {
namespace {

namespace wm = wavemeter;

constexpr std::array<std::string_view, 2> sample_orders{"count", "offset"};
constexpr std::array<std::string_view, 3> operator_listings{"--list-operators", "--list-torch-operators",
                                                            "--list-triton-operators"};

wm::error contradiction(std::string_view one, std::string_view other) {
  return usage_error("{} cannot be combined with {}", one, other);
}

/// Flags of Omniperf and rocprof-compute that have no counterpart, each with what to do instead.
flag_group unsupported_flags() {
  constexpr std::array<std::pair<const char*, const char*>, 11> flags{{
      {"--tui", "use --gui for a page to explore"},
      {"--random-port", "--gui writes a file and starts no server"},
      {"--dependency", "-g shows what each metric is made of"},
      {"--debug-single-metric", "-g shows each input of a metric"},
      {"--view,--debug-table-view", "--format csv has the memory chart's rows as a table"},
      {"--verify-deps,--debug-verify-deps", "wavemeter needs no Python packages"},
      {"--spatial-multiplexing", "for one profile per rank, see --nodes and --by node"},
      {"--list-available-metrics", "use --list-metrics ARCH"},
      {"--list-blocks", "use --list-metrics ARCH"},
      {"-s,--specs", "-b 1 shows the system that a profile was taken on"},
      {"-m,--mem-level", "the roofline always shows every memory level"},
  }};
  flag_group group;
  for (const auto& [names, instead] : flags) {
    const auto refuse = [instead = instead](values) {
      throw wm::error{fmt::format("this flag of AMD's tools is not supported; {}", instead)};
    };
    group.flags.push_back({names, "", "", {.takes = arity::none, .store = refuse}});
  }
  // AMD's flags for operators need it.
  group.flags.push_back({"--experimental", "", "", {.takes = arity::none, .store = [](values) {}}});
  return group;
}

}  // namespace

flag_group analyze_flags::report_flags() {
  constexpr unsigned last_column = 99;
  const auto add_columns = [this](values given) {
    for (const std::string& text : given) output.tables.columns.push_back(count_from(text, 0, last_column));
  };
  const target columns{.takes = arity::several, .store = add_columns};
  target types = into(report.roofline_types);
  types.choices = {wm::roofline_data_types().begin(), wm::roofline_data_types().end()};
  return {
      "Report",
      {{"-b,--block,--metric", "BLOCK",
        "Panels, tables or metrics: ids (2, 17.1, 17.1.2), keys (l2.hit_rate, l2), panel titles or advice.",
        into(report.blocks)},
       {"--by", "GROUP", "Report each of these apart.", one_of(report.by, wm::grouping_names)},
       {"--sort", "KEY",
        "Order the groups by a metric or a formula, the largest first; --sort=-KEY for the smallest.",
        into(report.sort)},
       {"--top", "N", "Keep only the first N groups; without --sort, those that took the most time.",
        count_into(report.top, 1)},
       {"-t,--time-unit", "UNIT", "The unit of times; ns by default.",
        one_of(report.time, wm::time_unit_names)},
       {"--max-stat-num,--max-kernel-num", "N",
        "How many kernels, dispatches and changes to list; 10 by default, 0 for all.",
        count_into(report.listed)},
       {"--pc-sampling-rows", "N",
        "How many sampled instructions and lines of each kernel to list; 10 by default, 0 for all.",
        count_into(report.sample_rows)},
       {"--pc-sampling-sorting-type", "ORDER",
        "The most sampled first, which is the default, or by their offset in the code.",
        one_of(report.sample_order, sample_orders)},
       {"--cols", "N", "The columns of metric tables to show, from 0 and not counting the id.", columns},
       {"-R,--roofline-data-type", "TYPE",
        "The roofline's compute ceilings; by default those that the kernels use.", types}}};
}

flag_group analyze_flags::listing_flags() {
  return {
      "In place of the report",
      {{"--list-stats,--list-kernels", "", "List all kernels and dispatches, with their times.",
        into(list_stats)},
       {"--list-operators", "", "List the operators and ROCTx ranges as a tree, with their GPU time.",
        into(list_operators)},
       {"--list-torch-operators", "", "The same, for the dispatches of PyTorch's operators.",
        into(list_operators)},
       {"--list-triton-operators", "", "The same, for those of Triton's.", into(list_operators)},
       {"--list-metrics", "ARCH", "List an arch's panels and metrics. Needs no profile.", into(list_metrics)},
       {"--list-nodes", "", "List the ranks or nodes of the profile.", into(list_nodes)},
       {"-g,--debug", "", "Explain each selected metric: its formula, and each input's value.",
        into(explain)}}};
}

flag_group analyze_flags::file_flags() {
  flag_group group = output.flags({"text", "csv", "wide-csv", "json", "markdown", "html"});
  group.flags.insert(
      group.flags.end(),
      {{"--save-dfs", "DIR", "Also write one CSV file per table.", into(tables_folder)},
       {"--save-svg", "DIR", "Also write the roofline and the memory chart as SVG files.",
        into(figures_folder)},
       {"--gui", "", "Write the HTML report to a file, NAME.html unless -o is given, and print its path.",
        into(gui)},
       {"--output-format", "KIND",
        "Write NAME.txt, a folder NAME with one CSV file per table, or into the results database NAME.db.",
        one_of(output_format, {"stdout", "txt", "csv", "db"})},
       {"--replace", "", "With --output-format db: replace a stored workload of the same name.",
        into(replace)},
       {"--output-name", "NAME", "For --gui and --output-format; wavemeter_report by default.",
        into(output_name)}});
  return group;
}

std::vector<flag_group> analyze_flags::flags() {
  return {input.input_flags(), selection.flags(), report_flags(),    gate.flags(),       metrics.flags(),
          file_flags(),        listing_flags(),   input.run_flags(), unsupported_flags()};
}

std::vector<flag_rule> analyze_flags::excludes() {
  return {
      {"--gui", {"--format", "--output-format"}},
      {"--output-name", {"--output"}},
      {"--output-format", {"--format"}},
      {"--list-stats", {"--block", "--report-diff", "--fail-if-worse"}},
      {"--list-metrics", {"--list-stats", "--report-diff", "--fail-if-worse", "--save-dfs", "--save-svg"}},
      {"--list-nodes",
       {"--list-stats", "--report-diff", "--fail-if-worse", "--save-dfs", "--save-svg", "--list-metrics"}},
      {"--debug",
       {"--list-stats", "--report-diff", "--fail-if-worse", "--save-dfs", "--save-svg", "--list-metrics",
        "--list-nodes"}}};
}

void analyze_flags::settle_output() {
  if (output_format == "stdout" && !output.file.empty())
    throw contradiction("--output-format stdout", "--output");
  const auto named = [&](std::string_view extension) {
    if (!output.file.empty()) return output.file;
    return output_name.ends_with(extension) ? output_name : fmt::format("{}{}", output_name, extension);
  };
  if (gui || output_format == "txt") {
    output.format = gui ? "html" : "text";
    output.file = named(gui ? ".html" : ".txt");
  } else if (output_format == "db") {
    for (const std::string_view other :
         {"--list-stats", "--report-diff", "--fail-if-worse", "--save-dfs", "--save-svg"}) {
      if (was_given(other)) throw contradiction("--output-format", other);
    }
    warn_if_given(
        {"--block", "--by", "--sort", "--top", "--time-unit", "--max-stat-num", "--roofline-data-type"},
        "in db");
    output.format = "db";
    output.file = named(".db");
  } else if (output_format == "csv") {
    if (!tables_folder.empty()) throw contradiction("--output-format csv", "--save-dfs");
    tables_folder = named("");
    output.format = "tables";
    output.file.clear();
  } else if (was_given("--output-name")) {
    throw usage_error("--output-name needs --gui, or an --output-format other than stdout");
  }
  if (output.format != "db") warn_if_given({"--replace"}, "without --output-format db");
  output.settle(input.sources());
  for (const std::string& folder : {tables_folder, figures_folder}) {
    if (!folder.empty()) refuse_output_in_profiles(folder, input.sources());
  }
}

void analyze_flags::check_listing() {
  for (const std::string_view listing : {"--list-metrics", "--list-nodes", "--debug"}) {
    if (!was_given(listing)) continue;
    const bool can_write = output.format == "text" || (output.format == "csv" && listing == "--list-metrics");
    if (!can_write) throw contradiction(listing, "output in that format");
    warn_if_given(
        {"--by", "--time-unit", "--max-stat-num", "--cols", "--roofline-data-type", "--kernel-verbose"},
        fmt::format("with {}", listing));
    if (listing == "--debug") continue;
    warn_if_given({"--kernel", "--kernel-name", "--dispatch", "--launch", "--gpu-id", "--nodes", "--average",
                   "--decimal"},
                  fmt::format("with {}", listing));
  }
  if (list_nodes)
    warn_if_given({"--block", "--normal-unit", "--metrics", "--config-dir"}, "with --list-nodes");
  if (!list_metrics.empty())
    warn_if_given({"--path", "--db", "--arch", "--gpu", "--specs-correction"}, "with --list-metrics");
}

void analyze_flags::check_groups() const {
  if (report.sort == "kernels" || report.sort == "dispatches") {
    throw usage_error(
        "--sort: this value of AMD's tools is not supported; the roofline has one point per kernel; select "
        "dispatches with -d");
  }
  for (const std::string_view flag : {"--sort", "--top"}) {
    if (was_given(flag) && report.by == wm::grouping::none)
      throw usage_error("{} needs groups: give --by", flag);
  }
  if (report.top != 0 && input.paths.size() > 1)
    throw usage_error("--top would keep other groups in each run; select them with --kernel-name or -d");
}

void analyze_flags::settle_operator_listing() {
  for (const std::string_view listing : operator_listings) {
    for (const std::string_view other :
         {"--block", "--list-stats", "--list-metrics", "--list-nodes", "--debug", "--by"}) {
      if (was_given(listing) && was_given(other)) throw contradiction(listing, other);
    }
  }
  if (input.paths.size() > 1)
    throw usage_error("operators are listed for one --path; --by operator compares them");
  report.blocks = {"0.3"};
  if (!was_given("--max-stat-num")) report.listed = 0;
  if (was_given("--list-torch-operators") && selection.torch_operators.empty())
    selection.torch_operators = {{"all"}};
  if (was_given("--list-triton-operators") && selection.triton_operators.empty())
    selection.triton_operators = {{"all"}};
}

void analyze_flags::settle() {
  input.loading.samples_alone = true;
  if (list_operators) settle_operator_listing();
  settle_output();
  check_listing();
  check_groups();
  gate.settle(input.paths.size());
  if (list_stats) {
    warn_if_given({"--by", "--cols", "--normal-unit", "--average", "--roofline-data-type"},
                  "with --list-stats");
    report.blocks = {"0"};
    if (!was_given("--max-stat-num")) report.listed = 0;
  }
  if (output.format != "text" && output.format != "markdown") {
    const std::string situation = output.format == "tables" ? "in csv" : "in " + output.format;
    warn_if_given({"--cols", "--kernel-verbose"}, situation);
    if (output.format != "html") warn_if_given({"--decimal"}, situation + ", which is never rounded");
    if (output.format != "html" && output.format != "json" && list_metrics.empty())
      warn_if_given({"--include-cols"}, situation);
  }
  report.per = metrics.per;
  report.average = metrics.average;
  report.run = input.run();
  output.tables.listed = report.listed;
  if (output.format == "db" || list_nodes) return;
  wm::analyze_options job = report;
  job.for_comparison = input.paths.size() > 1 || output.format == "html";
  input.loading.needs = metrics.needs_of(std::move(job));
}

}  // namespace cli
