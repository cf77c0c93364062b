#include "plan_flags.hpp"
#include "shell_words.hpp"

#include <command_line/console.hpp>
#include <commands.hpp>

#include <wavemeter/write/output_file.hpp>
#include <wavemeter/write/plan_files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

struct plan_command_flags {
  plan_flags wanted;
  std::string folder;
};

/// Derived counters need ROCm's own definitions, which our folder replaces, so each gets a command of its
/// own.
void write_files(const wm::pass_plan& plan, const plan_command_flags& flags) {
  wm::pass_plan hardware = plan;
  std::erase_if(hardware.passes, [](const auto& pass) { return pass.front().derived; });
  const fs::path folder = path_word(flags.folder);
  const fs::path input =
      folder / (hardware.passes.size() == plan.passes.size() ? "counters.txt" : "hardware.txt");
  const std::map<fs::path, std::string> files{{input, wm::rocprofv3_input(hardware)},
                                              {folder / "counters.txt", wm::rocprofv3_input(plan)},
                                              {folder / "definitions.yaml", wm::rocprofv3_definitions(plan)}};
  make_folder(folder);
  for (const auto& [path, text] : files) wm::check_output_file(path);
  write_definitions_folder(folder / "definitions", wm::rocprofv3_counter_defs(plan));
  for (const auto& [path, text] : files) wm::write_output_file(path, text);

  const fs::path profile = folder / "profile";
  const auto ending = [](const fs::path& output) {
    return fmt::format("--output-format csv -d {} -- ./your_program\n", shell_word(output.string()));
  };
  if (!hardware.passes.empty()) {
    // The program reads the folder, and may have changed its own by then.
    print(fmt::format("{}={} rocprofv3 -i {} {}", definitions_variable,
                      shell_word(fs::absolute(folder / "definitions").string()), shell_word(input.string()),
                      ending(profile)));
  }
  for (std::size_t pass = hardware.passes.size(); pass < plan.passes.size(); ++pass) {
    print(fmt::format("rocprofv3 --pmc {} {}", shell_line(wm::rocprofv3_names(plan.arch, plan.passes[pass])),
                      ending(profile / fmt::format("pmc_{}", pass + 1))));
  }
  for (const std::string& command : flags.wanted.follow_ups(profile.string())) print(command + '\n');
  if (flags.wanted.rocm.empty())
    note(fmt::format("planned for ROCm {} or later; give --rocm if yours is older", plan.rocm));
}

void note_assumed_channels(const wm::pass_plan& plan) {
  std::size_t channels = 0;
  for (const auto& pass : plan.passes) {
    for (const wm::planned_counter& counter : pass) channels = std::max(channels, counter.channels.size());
  }
  if (channels > 1)
    note(fmt::format("planned for {} L2 channels; give --gpu or --channels if yours has fewer", channels));
}

int run_plan(plan_command_flags& flags) {
  flags.wanted.settle();
  if (flags.wanted.arch.empty()) throw usage_error("give one of --arch and --gpu");
  const wm::pass_plan plan = flags.wanted.plan();
  if (!flags.wanted.channels) note_assumed_channels(plan);
  if (flags.folder.empty()) {
    print(wm::rocprofv3_input(plan));
  } else {
    write_files(plan, flags);
  }
  return success;
}

}  // namespace

command plan_command() {
  const auto flags = std::make_shared<plan_command_flags>();
  flag_group wanted = flags->wanted.flags("", "7.0 or later");
  wanted.flags.push_back(
      {"-o,--output", "DIR", "Where to write the files for rocprofv3.", into(flags->folder)});
  return {.name = "plan",
          .summary = "Plan the counter passes that some metrics need, for rocprofv3.",
          .description =
              "Finds the fewest passes within the hardware's limits. With -o, it writes rocprofv3's input "
              "and counter "
              "definitions, and prints the commands that collect and analyze the profile. Without, it prints "
              "the passes. "
              "`wavemeter profile` runs them too.",
          .groups = {wanted,
                     {"Running",
                      {{"-q,--quiet",
                        "",
                        "Print no warnings or notes.",
                        {.takes = arity::none, .store = [](auto) { be_quiet(); }}},
                       {"-V,--verbose",
                        "",
                        "List all the metrics that are left out, or combine counters from different passes.",
                        {.takes = arity::none}}}}},
          .examples = {"wavemeter plan --arch gfx942 -b 2 17.1 -o plan",
                       "wavemeter plan --gpu MI250X --rocm 6.4 -b advice"},
          .run = [flags] { return run_plan(*flags); }};
}

}  // namespace cli
