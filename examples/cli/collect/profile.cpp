#include "collection.hpp"
#include "installation.hpp"
#include "plan_flags.hpp"
#include "profile_folder.hpp"
#include "shell_words.hpp"

#include <command_line/console.hpp>
#include <commands.hpp>

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/write/plan_files.hpp>
#include <wavemeter/write/text.hpp>

#include <fmt/ranges.h>

#include <memory>
#include <regex>

namespace cli {
namespace {

namespace wm = wavemeter;

struct profile_command_flags {
  plan_flags wanted;
  profile_flags input;
  std::string folder;
  std::vector<std::string> program;
  std::vector<std::string> included;
  std::vector<std::string> excluded;
  std::vector<std::string> launches;
  bool one_run = false;
  bool dry_run = false;
  bool resume = false;
};

/// rocprofv3 compiles them with std::regex, and aborts the program over a bad one.
target patterns_into(std::vector<std::string>& patterns) {
  return {.takes = arity::several, .store = [&patterns](values given) {
            for (const std::string& pattern : given) {
              try {
                static_cast<void>(std::regex{pattern});
              } catch (const std::regex_error&) {
                throw usage_error("'{}' is not a regular expression in ECMAScript's syntax", pattern);
              }
              patterns.push_back(pattern);
            }
          }};
}

target launches_into(std::vector<std::string>& ranges) {
  // rocprofv3 holds every number of a range in memory, once for each kernel.
  constexpr std::size_t last_launch = 1'000'000'000;
  constexpr std::size_t longest_range = 1'000'000;
  return {.takes = arity::several, .store = [&ranges](values given) {
            for (const std::string& range : given) {
              const std::size_t dash = range.find('-');
              const std::size_t first = count_from(range.substr(0, dash), 1, last_launch);
              const std::size_t last = dash == std::string::npos
                                           ? first
                                           : count_from(range.substr(dash + 1), first, first + longest_range);
              ranges.push_back(first == last ? fmt::to_string(first) : fmt::format("{}-{}", first, last));
            }
          }};
}

std::vector<std::string> rocprofv3_filters(const profile_command_flags& flags) {
  std::vector<std::string> words;
  const auto add = [&](const char* name, const std::vector<std::string>& patterns) {
    if (patterns.empty()) return;
    const std::string any = fmt::to_string(fmt::join(patterns, "|"));
    words.insert(words.end(), {name, any.starts_with('-') ? fmt::format("(?:{})", any) : any});
  };
  add("--kernel-include-regex", flags.included);
  add("--kernel-exclude-regex", flags.excluded);
  if (!flags.launches.empty()) words.emplace_back("--kernel-iteration-range");
  words.insert(words.end(), flags.launches.begin(), flags.launches.end());
  return words;
}

/// Each release ignores the other's form, so one file can hold both where the release is unknown.
std::string definitions_for(const wm::pass_plan& plan, bool knows_release) {
  if (knows_release) return wm::rocprofv3_counter_defs(plan);
  wm::pass_plan older = plan;
  older.rocm = "6.4";
  return wm::rocprofv3_counter_defs(older) + wm::rocprofv3_counter_defs(plan);
}

/// Fills in from the machine what the flags do not say, and plans.
collection prepare(profile_command_flags& flags) {
  plan_flags& wanted = flags.wanted;
  wanted.settle();
  const auto rocprofv3 = find_rocprofv3();
  if (!rocprofv3 && (!flags.dry_run || wanted.arch.empty())) throw rocprofv3_is_missing();
  if (const std::string& name = flags.program.front(); !flags.dry_run && !find_program(name)) {
    const bool is_here = name.find('/') == std::string::npos && find_program("./" + name);
    throw wm::error{fmt::format("cannot run {}: {}", shell_word(name),
                                is_here ? "it is not on PATH; write " + shell_word("./" + name)
                                        : "there is no such executable file")};
  }
  if (rocprofv3 && wanted.rocm.empty()) wanted.rocm = rocm_version_of(*rocprofv3);
  const wm::rocm_release release = wm::rocm_release_of(wanted.rocm);
  if (flags.one_run && !release.rotates_groups)
    throw usage_error("--one-run needs a later ROCm than {}, whose rocprofv3 has no pmc_groups",
                      release.name);
  if (wanted.arch.empty()) wanted.arch = find_arch(*rocprofv3);
  if (rocprofv3) {
    note(wanted.rocm.empty()
             ? fmt::format("using {}, which tells no version; if it is older than ROCm {}, give --rocm",
                           rocprofv3->string(), release.name)
             : fmt::format("using {} of ROCm {}", rocprofv3->string(), wanted.rocm));
  }

  collection work{.plan = wanted.plan(),
                  .rocprofv3 = rocprofv3.value_or("rocprofv3").string(),
                  .filters = rocprofv3_filters(flags),
                  .program = flags.program,
                  .one_run = flags.one_run,
                  .folder = path_word(flags.folder),
                  .loading = {.gpu = wanted.gpu, .run = flags.input.loading.run}};
  work.definitions = definitions_for(work.plan, !wanted.rocm.empty());
  if (flags.one_run) static_cast<void>(wm::rocprofv3_groups(work.plan));
  return work;
}

void print_results(profile_command_flags& flags) {
  const plan_flags& wanted = flags.wanted;
  flags.input.paths = {flags.folder};
  flags.input.loading.gpu = wanted.gpu;
  const wm::any_profile profile = flags.input.open_one();
  const wm::catalog metrics = wanted.metrics.catalog_for(wanted.arch);
  std::vector<std::string> said{profile.warnings().begin(), profile.warnings().end()};
  const auto print_with_warnings = [&](const auto& found) {
    for (const std::string& warning : found.warnings) {
      if (std::ranges::count(said, warning) == 0) warn(said.emplace_back(warning));
    }
    print(wm::to_text(found, stdout_style(), {.warnings = false}));
  };
  if (wanted.wants_panels()) {
    print_with_warnings(wm::analyze(profile, {.blocks = wanted.panels(),
                                              .per = wanted.metrics.per,
                                              .metrics = &metrics,
                                              .run = flags.input.run()}));
    print("\n");
  }
  print_with_warnings(wm::advise(profile, {.metrics = &metrics, .run = flags.input.run()}));
  if (!wanted.wants_advice())
    note("the advice rests on these panels' counters alone; add advice to -b for all that it needs");
  note(fmt::format("the profile is in {}; to see it again: {}", flags.folder,
                   fmt::join(wanted.follow_ups(flags.folder), "; ")));
}

int run_profile(profile_command_flags& flags) {
  const collection work = prepare(flags);
  if (flags.dry_run) {
    for (std::size_t run = 1; run <= work.runs(); ++run)
      print(work.command_for(run, profile_folder::pass_in(work.folder, run)).shown() + '\n');
    note("nothing was run or written; `wavemeter plan -o` writes the files to run rocprofv3 by hand");
    return success;
  }
  work.collect(flags.resume);
  print_results(flags);
  return success;
}

}  // namespace

command profile_command() {
  const auto flags = std::make_shared<profile_command_flags>();
  return {
      .name = "profile",
      .summary = "Run a program under rocprofv3, and print its report and advice.",
      .description =
          "Finds rocprofv3 and the GPU, plans the passes, and runs the program once for each, so it must "
          "launch the "
          "same kernels every time. The program's output goes to stderr.",
      .groups =
          {{"Arguments",
            {{"PROGRAM", "", "After --, the program and its arguments.", rest_into(flags->program), true}}},
           {"Collecting",
            {{"-o,--output", "DIR", "A new or empty folder for the profile.", into(flags->folder), true},
             {"--kernel-name", "REGEX", "Count only the kernels whose name holds a match.",
              patterns_into(flags->included)},
             {"--exclude-kernel-name", "REGEX", "Leave out those whose name holds a match.",
              patterns_into(flags->excluded)},
             {"--launch", "N[-M]", "Count only each kernel's n-th launches, from 1.",
              launches_into(flags->launches)},
             {"--one-run", "",
              "Run the program once, with the passes taking turns from launch to launch. Needs ROCm 7.",
              into(flags->one_run)},
             {"--resume", "", "Collect the passes that an unfinished profile in DIR lacks.",
              into(flags->resume)},
             {"--dry-run", "", "Print rocprofv3's commands, and neither run nor write anything.",
              into(flags->dry_run)}}},
           flags->wanted.flags("; by default this machine's", "that of rocprofv3"),
           flags->input.run_flags()},
      .examples =
          {"wavemeter profile -o run1 -- ./app --size 4096",
           "wavemeter profile -b 2 advice --kernel-name gemm --launch 3-5 -o run2 -- python3 train.py",
           "wavemeter profile --dry-run --arch gfx942 -b 2 -o run3 -- ./app"},
      .run = [flags] { return run_profile(*flags); }};
}

}  // namespace cli
