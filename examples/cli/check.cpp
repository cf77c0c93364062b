#include "commands.hpp"
#include "profile_flags.hpp"

#include <command_line/console.hpp>

#include <wavemeter/suite/check.hpp>
#include <wavemeter/suite/check_text.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/output_file.hpp>

#include <fmt/format.h>

#include <memory>

namespace cli {
namespace {

namespace wm = wavemeter;

struct check_flags {
  std::string root;
  std::string saved;
  std::string suite_file;
  std::string state_file;
  std::string junit_file;
  std::vector<std::string> only;
  std::optional<unsigned> jobs;
  std::string by;
  bool update = false;
  bool rerun_failed = false;
  bool list = false;
  profile_flags input;
  metric_flags metrics;
};

int list_workloads(const check_flags& flags, const wm::check_options& options) {
  for (const auto& [name, path] : wm::workloads_to_check(flags.root, options)) {
    print(fmt::format("{}\t{}\n", wm::terminal_safe(name), wm::terminal_safe(path.string())));
  }
  return success;
}

int check(const check_flags& flags) {
  const wm::catalog metrics = flags.metrics.catalog_for({});
  wm::check_options options{.saved = flags.saved,
                            .suite_file = flags.suite_file,
                            .only = flags.only,
                            .update = flags.update,
                            .rerun_failed = flags.rerun_failed,
                            .state_file = flags.state_file,
                            .reading = flags.input.load_options(),
                            .metrics = &metrics,
                            .by_kernel = !flags.by.empty()};
  options.reading.run = {};
  options.run = {.threads = flags.jobs.value_or(1), .progress = progress_bar("checking")};
  if (flags.list) return list_workloads(flags, options);

  if (!flags.junit_file.empty()) {
    for (const auto& workload :
         wm::workloads_to_check(flags.root, {.saved = options.saved, .reading = options.reading})) {
      refuse_output_in_profiles(flags.junit_file, {workload.second.string()});
    }
    wm::check_output_file(flags.junit_file);
  }
  const wm::check_report checked = wm::check_workloads(flags.root, options);
  warn_all(checked.warnings);
  print(wm::to_text(checked, stdout_style()));
  if (!flags.junit_file.empty()) wm::write_output_file(flags.junit_file, wm::to_junit(checked));
  return checked.failed() ? gate_failed : success;
}

}  // namespace

command check_command() {
  const auto flags = std::make_shared<check_flags>();
  const flag_group suite{
      "Suite",
      {{"ROOT", "DIR", "The folder under which the workloads are, at any depth.", into(flags->root), true},
       {"--saved", "DIR", "The folder of saved results.", into(flags->saved), true},
       {"--suite", "FILE", "Workloads to skip, tolerances, and the blocks to compare.",
        into(flags->suite_file)},
       {"--metrics", "FILE", "Files of your own metrics and panels.", into(flags->metrics.metric_files)},
       {"--by", "GROUP", "Also save and compare each kernel's averages.", one_of(flags->by, {"kernel"})},
       {"--only", "NAME", "Take only these workloads; * is any text.", into(flags->only)}}};
  const flag_group running{
      "Running",
      {{"--update", "", "Save the results instead of comparing them.", into(flags->update)},
       {"--rerun-failed", "", "Repeat only what did not pass last time.", into(flags->rerun_failed)},
       {"--state", "FILE", "Where to remember what passed; .last-run in --saved by default.",
        into(flags->state_file)},
       {"-j,--jobs", "N", "Check N workloads at a time; 0 is one per core.",
        count_into(flags->jobs, 0, 1024U)},
       {"--junit", "FILE", "Also write JUnit XML.", into(flags->junit_file)},
       {"--list", "", "Only print each workload's name and folder.", into(flags->list)}}};
  return {.name = "check",
          .summary = "Compare a tree of workloads with their saved results.",
          .description =
              "Analyzes every workload under ROOT, prints each value that differs from the saved one, "
              "and exits with 3 if any workload differs or is broken.",
          .groups = {suite, running},
          .excludes = {{"--list", {"--update", "--rerun-failed", "--junit"}}},
          .examples = {"wavemeter check workloads --saved saved --update",
                       "wavemeter check workloads --saved saved -j 8 --junit check.xml"},
          .run = [flags] { return check(*flags); }};
}

}  // namespace cli
