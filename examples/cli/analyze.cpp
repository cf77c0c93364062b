#include "analyze_flags.hpp"
#include "arch_flag.hpp"
#include "commands.hpp"
#include "workload_names.hpp"

#include <command_line/console.hpp>

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/survey.hpp>
#include <wavemeter/ext/database.hpp>
#include <wavemeter/write/catalog_text.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/html.hpp>
#include <wavemeter/write/output_file.hpp>
#include <wavemeter/write/svg.hpp>
#include <wavemeter/write/text.hpp>

#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <set>
#include <utility>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

std::vector<subject> open_subjects(const analyze_flags& flags) {
  const std::vector<wm::any_profile> profiles = flags.input.open();
  std::vector<subject> subjects;
  subjects.reserve(profiles.size());
  for (const wm::any_profile& profile : profiles) {
    subjects.push_back({flags.selection.select(profile, subjects.size(), profiles.size()),
                        flags.metrics.catalog_for(profile.system().gpu_arch)});
  }
  return subjects;
}

/// Ranks change when a kernel gets faster, so one -k can pick different kernels in two runs.
bool ranks_differ(const subject& baseline, const subject& other, const selection_flags& selection) {
  if (selection.kernels.size() != 1) return false;
  const auto names_in = [&](const subject& run) {
    std::set<std::string_view> names;
    for (const std::string& rank : selection.kernels[0])
      names.insert(run.dispatches.profile().kernel_names()[wm::parse_count(rank).value()]);
    return names;
  };
  return names_in(baseline) != names_in(other);
}

wm::analyze_options options_for(const analyze_flags& flags, const subject& run) {
  wm::analyze_options options = flags.report;
  options.metrics = &run.metrics;
  return options;
}

std::string metric_listing(const analyze_flags& flags) {
  const wm::schema_info& schema = schema_named(flags.list_metrics);
  const wm::catalog metrics = flags.metrics.catalog_for(schema.name);
  const auto listed = wm::list_metrics(
      schema, {.blocks = flags.report.blocks, .per = flags.metrics.per, .metrics = &metrics});
  if (flags.output.format == "csv") return wm::to_csv(listed);
  return wm::to_text(listed, flags.output.style(), flags.output.tables.descriptions);
}

std::string node_listing(const analyze_flags& flags) {
  const wm::any_profile profile = flags.input.open_one();
  std::string text;
  for (const std::string& node : profile.node_names()) {
    if (!node.empty()) text += wm::terminal_safe(node) + '\n';
  }
  if (text.empty()) note("the profile is of one process, so it has no nodes to select");
  return text;
}

std::string explanations(const analyze_flags& flags) {
  const wm::any_profile profile = flags.input.open_one();
  const wm::catalog metrics = flags.metrics.catalog_for(profile.system().gpu_arch);
  const wm::analyze_options& options = flags.report;
  return wm::to_text(wm::explain(flags.selection.select(profile),
                                 {options.blocks, options.per, options.average, &metrics, options.run}),
                     flags.output.style());
}

/// A kernel that is among one run's hottest must be found in the others, so they list all their kernels.
wm::report analyze_for_comparison(const subject& run, wm::analyze_options options) {
  const std::size_t listed = std::exchange(options.listed, 0);
  options.for_comparison = true;
  wm::report found = wm::analyze(run.dispatches, options);
  for (wm::report_table& table : found.tables) {
    if (table.style != wm::table_style::dispatch_list || listed == 0 || table.rows.size() <= listed) continue;
    table.rows.resize(listed);
    table.values.resize(listed * table.columns.size());
  }
  return found;
}

/// What is amiss between the flags and a run, which its report does not say.
std::vector<std::string> flag_warnings(const wm::report& found, const subject& run, const subject& baseline,
                                       const analyze_flags& flags) {
  const wm::any_profile& profile = run.dispatches.profile();
  std::vector<std::string> warnings;
  if (ranks_differ(baseline, run, flags.selection))
    warnings.push_back(fmt::format(
        "-k picks other kernels in {} than in the baseline; --kernel-name picks by name", profile.name()));
  if (!flags.report.roofline_types.empty() && !found.roofline)
    warnings.emplace_back("-R has no effect without the roofline, panel 4");
  if (profile.schema() != nullptr || profile.has_samples() || !flags.report.blocks.empty() ||
      !flags.metrics.config_dir.empty())
    return warnings;
  const std::string& arch = profile.system().gpu_arch;
  warnings.push_back(fmt::format(
      "{} has no metric panels, since {}. `wavemeter eval` and --metrics work on its counters", found.run,
      arch.empty() ? "it does not name its arch: give --arch or --gpu"
                   : fmt::format("the catalogue covers {}, not {}", covered_archs(), arch)));
  return warnings;
}

void warn_about(const wm::report& found, const subject& run, const analyze_flags& flags) {
  // The profile's own were printed when it was opened.
  for (const std::string& warning :
       std::span{found.warnings}.subspan(run.dispatches.profile().warnings().size()))
    warn(flags.input.paths.size() > 1 ? fmt::format("{}: {}", found.run, warning) : warning);
  log_step("evaluated " + found.run);
}

void check_columns(const wm::report& found, const wm::table_options& tables) {
  std::size_t widest = 0;
  for (const wm::report_table& table : found.tables) {
    if (table.grouped) widest = std::max(widest, table.columns.size() + 2);
  }
  for (const std::size_t column : tables.columns) {
    if (column >= widest) throw usage_error("--cols: no selected metric table has a column {}", column);
  }
}

std::vector<wm::report> analyze_each(const std::vector<subject>& runs, const analyze_flags& flags) {
  std::vector<wm::report> reports;
  for (const subject& run : runs) {
    const wm::analyze_options options = options_for(flags, run);
    reports.push_back(runs.size() > 1 ? analyze_for_comparison(run, options)
                                      : wm::analyze(run.dispatches, options));
    // The page has reports of its own.
    if (flags.output.format == "html") continue;
    warn_about(reports.back(), run, flags);
    warn_all(flag_warnings(reports.back(), run, runs.front(), flags));
  }
  check_columns(reports.front(), flags.output.tables);
  return reports;
}

std::vector<wm::named_file> figure_files(std::span<const wm::report> reports) {
  std::vector<wm::named_file> files;
  for (std::size_t run = 0; run < reports.size(); ++run) {
    const wm::report& found = reports[run];
    const std::string suffix = reports.size() > 1 ? fmt::format("_run{}", run + 1) : "";
    if (found.roofline)
      files.push_back({fmt::format("roofline{}.svg", suffix), wm::roofline_svg(*found.roofline)});
    for (std::size_t group = 0; group < found.groups.size(); ++group) {
      const std::string which = found.by == wm::grouping::none ? "" : fmt::format("_group{}", group);
      files.push_back(
          {fmt::format("memory_chart{}{}.svg", suffix, which), wm::memory_chart_svg(found, group)});
    }
  }
  std::erase_if(files, [](const wm::named_file& file) { return file.content.empty(); });
  if (files.empty())
    throw wm::error{"--save-svg: the report has neither a memory chart (panel 3) nor a roofline (panel 4)"};
  return files;
}

void save_files(const fs::path& folder, const std::vector<wm::named_file>& files) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw wm::error{{.file = folder.string()}, "cannot make the folder: " + failure.message()};
  for (const wm::named_file& file : files) wm::write_output_file(folder / file.name, file.content);
  note(fmt::format("wrote {} to {}", wm::counted(files.size(), "file", "files"), folder.string()));
}

void save_folders(std::span<const wm::report> reports, const analyze_flags& flags) {
  std::vector<std::pair<fs::path, std::vector<wm::named_file>>> folders;
  if (!flags.figures_folder.empty()) folders.emplace_back(flags.figures_folder, figure_files(reports));
  if (!flags.tables_folder.empty()) folders.emplace_back(flags.tables_folder, wm::table_files(reports));
  // A refusal must not leave old files mixed with new ones.
  for (const auto& [folder, files] : folders) {
    for (const wm::named_file& file : files) wm::check_output_file(folder / file.name);
  }
  for (const auto& [folder, files] : folders) save_files(folder, files);
}

void deliver_page(const std::vector<subject>& runs, std::span<const wm::kernel_pair> pairs,
                  const analyze_flags& flags) {
  const auto survey_of = [&](std::size_t index) {
    const subject& run = runs[index];
    wm::analyze_options options = options_for(flags, run);
    // The page folds long lists.
    constexpr std::size_t listed_on_page = 1000;
    if (!was_given("--max-stat-num")) options.listed = listed_on_page;
    options.for_comparison = runs.size() > 1;
    wm::survey found = wm::take_survey(run.dispatches, options);
    warn_about(options.by == wm::grouping::none ? found.whole : found.groups, run, flags);
    for (std::string& warning : flag_warnings(found.whole, run, runs.front(), flags)) {
      warn(warning);
      found.warnings.push_back(std::move(warning));
    }
    return found;
  };
  flags.output.deliver(wm::to_html(runs.size(), survey_of, pairs, flags.output.style()));
  if (flags.gui) print(wm::terminal_safe(fs::absolute(flags.output.file).string()) + '\n');
}

/// `found` is a report or a comparison.
void deliver_report(const auto& found, const output_flags& output) {
  if (const auto how = output.write_options())
    output.stream([&](const wm::text_sink& write) { wm::write_report(found, write, *how); });
}

/// For a report that is only written, and so need never be whole in memory.
void deliver_analysis(const subject& run, const wm::write_options& how, const analyze_flags& flags) {
  flags.output.stream([&](const wm::text_sink& write) {
    wm::write_analysis(run.dispatches, options_for(flags, run), write, how, [&](const wm::report& found) {
      warn_about(found, run, flags);
      warn_all(flag_warnings(found, run, run, flags));
      check_columns(found, flags.output.tables);
    });
  });
}

/// Saves the folders, and delivers every format but the page. Returns why a gate fails.
std::vector<std::string> deliver_reports(const std::vector<subject>& runs,
                                         std::span<const wm::kernel_pair> pairs, const analyze_flags& flags) {
  const auto how = flags.output.write_options();
  if (how && runs.size() == 1 && flags.figures_folder.empty() && flags.tables_folder.empty()) {
    deliver_analysis(runs.front(), *how, flags);
    return {};
  }
  std::vector<wm::report> reports = analyze_each(runs, flags);
  if (reports.size() == 1) {
    save_folders(reports, flags);
    deliver_report(reports.front(), flags.output);
    return {};
  }
  const wm::comparison compared = wm::compare(std::move(reports), pairs);
  std::vector<std::string> failures = flags.gate.failures(compared, runs, flags.report, pairs);
  save_folders(compared.runs, flags);
  deliver_report(compared, flags.output);
  return failures;
}

int report_on(const analyze_flags& flags) {
  // Never freed: ending the process does that sooner.
  static const auto& runs = *new std::vector<subject>{open_subjects(flags)};
  const std::vector<wm::kernel_pair> pairs = flags.gate.pairs_in(runs, flags.selection);
  const bool is_page = flags.output.format == "html";
  // It takes a comparison to check the pairs.
  const bool needs_reports = !is_page || !flags.figures_folder.empty() || !flags.tables_folder.empty() ||
                             flags.gate.report_diff || flags.gate.fail_if_worse || !pairs.empty();
  std::vector<std::string> failures;
  if (needs_reports) failures = deliver_reports(runs, pairs, flags);
  if (flags.output_format == "txt") note("wrote " + flags.output.file);
  if (is_page) deliver_page(runs, pairs, flags);
  for (const std::string& failure : failures) complain(failure);
  return failures.empty() ? success : gate_failed;
}

void store_in_database(const analyze_flags& flags) {
  const std::vector<subject> runs = open_subjects(flags);
  std::vector<wm::any_profile> profiles;
  profiles.reserve(runs.size());
  for (const subject& run : runs) profiles.push_back(run.dispatches.profile());
  refuse_equal_workload_names(profiles);
  for (const subject& run : runs) {
    const std::string name = wm::store_workload(flags.output.file, run.dispatches,
                                                {.replace = flags.replace,
                                                 .per = flags.report.per,
                                                 .average = flags.report.average,
                                                 .metrics = &run.metrics,
                                                 .run = flags.report.run});
    note(fmt::format("stored {} in {}", name, flags.output.file));
  }
}

int run_analyze(analyze_flags& flags) {
  flags.settle();
  if (!flags.list_metrics.empty()) {
    flags.output.deliver(metric_listing(flags));
  } else if (flags.list_nodes) {
    flags.output.deliver(node_listing(flags));
  } else if (flags.explain) {
    flags.output.deliver(explanations(flags));
  } else if (flags.output.format == "db") {
    store_in_database(flags);
  } else {
    return report_on(flags);
  }
  return success;
}

}  // namespace

command analyze_command() {
  const auto flags = std::make_shared<analyze_flags>();
  return {
      .name = "analyze",
      .summary = "Print a profile's metric panels, or compare several profiles.",
      .description =
          "Repeat -p to compare runs with the first. The n-th use of a selection flag then "
          "belongs to the n-th path, and a single use to all.",
      .groups = flags->flags(),
      .excludes = analyze_flags::excludes(),
      .examples = {"wavemeter analyze -p sample -k 0 -b 2 17.1",
                   "wavemeter analyze -p sample -b l2 --by kernel",
                   "wavemeter analyze -p sample -b l2.hit_rate --by dispatch --sort kernel.duration --top 5",
                   "wavemeter analyze -p sample -p tuned -b 2",
                   "wavemeter analyze -p sample -p tuned -b kernel.duration --fail-if-worse 5",
                   "wavemeter analyze -p sample -o report.html"},
      .run = [flags] { return run_analyze(*flags); }};
}

}  // namespace cli
