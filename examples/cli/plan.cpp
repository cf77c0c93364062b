#include "arch_flag.hpp"
#include "commands.hpp"
#include "profile_flags.hpp"

#include <command_line/console.hpp>

#include <wavemeter/catalog/plan.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/read/system.hpp>
#include <wavemeter/write/plan_files.hpp>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;
using wm::detail::concat;

struct plan_flags {
  std::string arch;
  std::string gpu;
  std::vector<std::string> blocks;
  std::optional<unsigned> channels;
  metric_flags metrics;
  std::string folder;
};

/// `text` as one word of a shell command.
std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return wm::detail::is_name_part(c) || c == '.' || c == '/' || c == '-';
  };
  if (std::all_of(text.begin(), text.end(), is_plain)) return text;
  return concat('\'', wm::detail::replace_all(text, "'", "'\\''"), '\'');
}

std::string flag_with(std::string_view name, std::span<const std::string> values) {
  std::string text = values.empty() ? "" : concat(' ', name);
  for (const std::string& value : values) text += concat(' ', shell_word(value));
  return text;
}

void write_files(const wm::pass_plan& plan, const plan_flags& flags) {
  const fs::path folder = flags.folder;
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw wm::error{concat("cannot make the folder ", flags.folder, ": ", failure.message())};
  const fs::path input = folder / "counters.txt";
  const fs::path definitions = folder / "definitions.yaml";
  wm::detail::replace_file(input, wm::rocprofv3_input(plan));
  wm::detail::replace_file(definitions, wm::rocprofv3_definitions(plan));

  const std::string profile = shell_word((folder / "profile").string());
  print(concat("rocprofv3 -i ", shell_word(input.string()), " -E ", shell_word(definitions.string()),
               " --output-format csv -d ", profile, " -- ./your_program\n"));
  const bool normalized = flags.metrics.per != wm::normalization::per_kernel;
  print(concat("wavemeter analyze -p ", profile, flag_with("-b", flags.blocks),
               normalized ? concat(" -n ", wm::detail::name_of(flags.metrics.per)) : "",
               flag_with("--metrics", flags.metrics.metric_files), '\n'));
}

void summarize(const wm::pass_plan& plan, const plan_flags& flags) {
  note(concat(wm::detail::counted(plan.passes.size(), "pass", "passes"), " on ", plan.arch));
  if (!plan.split.empty()) {
    note(concat(
        wm::detail::counted(plan.split.size(), "metric combines", "metrics combine"),
        " counters from different passes",
        was_given("--verbose") ? concat(": ", wm::detail::join(plan.split, ", ")) : "; -V lists them"));
  }
  unsigned channels = 0;
  for (const auto& pass : plan.passes) {
    for (const wm::planned_counter& counter : pass) {
      channels = std::max(channels, static_cast<unsigned>(counter.channels.size()));
    }
  }
  if (channels > 1 && !flags.channels) {
    note(concat("planned for ", channels, " L2 channels; give --gpu or --channels if yours has fewer"));
  }
}

/// Fills the arch and the channels from --gpu.
plan_flags with_gpu_applied(plan_flags flags) {
  if (flags.gpu.empty() == flags.arch.empty())
    throw wm::error{"give one of --arch and --gpu", wm::error_kind::usage};
  if (flags.gpu.empty()) return flags;
  const wm::system_info system = wm::system_of_gpu(flags.gpu);
  flags.arch = system.gpu_arch;
  if (!flags.channels && system.total_l2_chan) flags.channels = static_cast<unsigned>(*system.total_l2_chan);
  return flags;
}

int plan(const plan_flags& flags) {
  const wm::schema_info& schema = schema_named(flags.arch);
  const wm::catalog metrics = flags.metrics.catalog_for(flags.arch);
  const wm::pass_plan passes = wm::plan_passes(schema, {.blocks = flags.blocks,
                                                        .per = flags.metrics.per,
                                                        .channels = flags.channels.value_or(0),
                                                        .metrics = &metrics});
  if (passes.passes.empty()) {
    throw wm::error{concat("nothing to plan: on ", flags.arch,
                           ", none of these metrics reads a counter; for times and launch sizes, "
                           "rocprofv3 --kernel-trace is enough"),
                    wm::error_kind::usage};
  }
  if (flags.folder.empty()) {
    print(wm::rocprofv3_input(passes));
  } else {
    write_files(passes, flags);
  }
  summarize(passes, flags);
  return success;
}

/// The flags of `group` that have one of these names.
flag_group only(flag_group group, const std::vector<std::string_view>& names) {
  std::erase_if(group.flags, [&](const flag& each) {
    return std::none_of(names.begin(), names.end(),
                        [&](std::string_view name) { return each.names.ends_with(name); });
  });
  return group;
}

}  // namespace

command plan_command() {
  const auto flags = std::make_shared<plan_flags>();
  return {
      .name = "plan",
      .summary = "Plan the counter passes that some metrics need, for rocprofv3.",
      .description =
          "Finds the fewest passes within the hardware's limits. With -o, it writes the files for "
          "rocprofv3's "
          "-i and -E, and prints the commands that collect and analyze the profile. Without, it prints the "
          "passes.",
      .groups =
          {{"Plan",
            {{"--arch", "ARCH", "The GPU's arch, such as gfx942.", into(flags->arch)},
             {"--gpu", "MODEL", "Or its model, such as MI300A, which also tells the channels.",
              into(flags->gpu)},
             {"-b,--block", "BLOCK", "Ids, keys, groups or panel titles; everything by default.",
              into(flags->blocks)},
             {"--channels", "N", "The GPU's L2 channels; by default, the most that the arch has.",
              into(flags->channels, 1, wm::detail::max_channels)},
             {"-o,--output", "DIR", "Where to write counters.txt and definitions.yaml.",
              into(flags->folder)}}},
           only(flags->metrics.flags(), {"--normal-unit", "--metrics"}),
           {"Running",
            {{"-q,--quiet", "", "Print no notes.", {.takes = arity::none, .store = [](auto) { be_quiet(); }}},
             {"-V,--verbose",
              "",
              "List the metrics that combine counters from different passes.",
              {.takes = arity::none, .store = [](auto) {}}}}}},
      .examples = {"wavemeter plan --arch gfx942 -b 2 17.1 -o plan"},
      .run = [flags] { return plan(with_gpu_applied(*flags)); }};
}

}  // namespace cli
