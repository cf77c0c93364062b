#include "plan_flags.hpp"

#include "shell_words.hpp"

#include <arch_flag.hpp>
#include <command_line/console.hpp>

#include <wavemeter/read/system.hpp>
#include <wavemeter/write/output_file.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

/// The most instances that a counter has on any arch.
unsigned most_channels() {
  unsigned most = 0;
  for (const wm::schema_info* schema : wm::gpu_schemas()) {
    for (const wm::counter_info& counter : schema->counters)
      most = std::max<unsigned>(most, counter.instances);
  }
  return most;
}

/// All of the keys with -V, else the first few.
std::string some_keys(std::span<const std::string> keys) {
  constexpr std::size_t few = 6;
  if (keys.size() <= few + 1 || was_given("--verbose")) return fmt::to_string(fmt::join(keys, ", "));
  return fmt::format("{} and {} more; -V lists them", fmt::join(keys.first(few), ", "), keys.size() - few);
}

/// A sentence for each reason.
std::vector<std::string> losses_of(const wm::pass_plan& plan) {
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const wm::lost_metric& lost : plan.lost)
    by_reason[lost.why].push_back(was_given("--verbose") ? fmt::format("{} ({})", lost.key, lost.counter)
                                                         : lost.key);
  std::vector<std::string> losses;
  losses.reserve(by_reason.size());
  for (const auto& [why, keys] : by_reason)
    losses.push_back(fmt::format("{}, which leaves out {}", why, some_keys(keys)));
  return losses;
}

std::string absences_of(const wm::pass_plan& plan) {
  return fmt::format("{} has no counters for {}", plan.arch, some_keys(plan.not_on_arch));
}

wm::error nothing_to_plan(const wm::pass_plan& plan) {
  std::vector<std::string> reasons = losses_of(plan);
  if (!plan.not_on_arch.empty()) reasons.push_back(absences_of(plan));
  if (!reasons.empty()) return usage_error("nothing to plan: {}", fmt::join(reasons, "; "));
  return usage_error(
      "nothing to plan: on {}, none of these metrics reads a counter; for times and launch sizes, "
      "rocprofv3 --kernel-trace is enough",
      plan.arch);
}

void tell_about(const wm::pass_plan& plan) {
  note(fmt::format("{} on {}", wm::counted(plan.passes.size(), "pass", "passes"), plan.arch));
  if (!plan.split.empty()) {
    note(fmt::format(
        "{} counters from different passes{}",
        wm::counted(plan.split.size(), "metric combines", "metrics combine"),
        was_given("--verbose") ? fmt::format(": {}", fmt::join(plan.split, ", ")) : "; -V lists them"));
  }
  if (!plan.not_on_arch.empty()) note(absences_of(plan));
  warn_all(losses_of(plan));
}

}  // namespace

flag_group plan_flags::flags(std::string_view unless_given, std::string_view default_rocm) {
  const target version{.store = [this](values given) {
    static_cast<void>(wm::rocm_release_of(given[0]));
    rocm = given[0];
  }};
  flag_group group{
      "Plan",
      {{"-b,--block", "BLOCK", "Ids, keys, groups, panel titles or advice; everything by default.",
        into(blocks)},
       {"--arch", "ARCH", fmt::format("The GPU's arch, such as gfx942{}.", unless_given), into(arch)},
       {"--gpu", "MODEL", "Or its model, such as MI300A, which also tells the channels.", into(gpu)},
       {"--channels", "N", "The GPU's L2 channels; by default, the most that the arch has.",
        count_into(channels, 1, most_channels())},
       {"--rocm", "VERSION", fmt::format("The version of ROCm, such as 6.4; by default {}.", default_rocm),
        version}}};
  for (const flag& each : metrics.flags().flags) {
    if (each.names.ends_with("--normal-unit") || each.names == "--metrics") group.flags.push_back(each);
  }
  return group;
}

void plan_flags::settle() {
  if (!gpu.empty() && !arch.empty()) throw usage_error("give one of --arch and --gpu");
  if (!arch.empty()) schema_named(arch);
  if (gpu.empty()) return;
  const wm::system_info system = wm::system_of_gpu(gpu);
  arch = system.gpu_arch;
  if (!channels && system.total_l2_chan) channels = static_cast<unsigned>(*system.total_l2_chan);
}

wm::pass_plan plan_flags::plan() const {
  const wm::catalog known = metrics.catalog_for(arch);
  wm::pass_plan made = wm::plan_passes(schema_named(arch), {.blocks = blocks,
                                                            .per = metrics.per,
                                                            .channels = channels.value_or(0),
                                                            .metrics = &known,
                                                            .rocm = rocm});
  if (made.passes.empty()) throw nothing_to_plan(made);
  if (wm::rocm_release_of(rocm).is_assumed)
    note(fmt::format("ROCm {} is newer than wavemeter knows, and is taken as {}", rocm, made.rocm));
  tell_about(made);
  return made;
}

std::vector<std::string> plan_flags::panels() const {
  std::vector<std::string> rest = blocks;
  std::erase_if(rest, names_advice);
  return rest;
}

std::vector<std::string> plan_flags::follow_ups(const std::string& folder) const {
  const auto with = [](std::string_view name, const std::vector<std::string>& given) {
    return given.empty() ? "" : fmt::format(" {} {}", name, shell_line(given));
  };
  const std::string path = shell_word(path_word(folder));
  const std::string own = with("--metrics", metrics.metric_files);
  const std::string per =
      metrics.per != wm::normalization::per_kernel ? fmt::format(" -n {}", wm::name_of(metrics.per)) : "";
  std::vector<std::string> commands;
  if (wants_panels())
    commands.push_back(fmt::format("wavemeter analyze -p {}{}{}{}", path, with("-b", panels()), per, own));
  if (wants_advice()) commands.push_back(fmt::format("wavemeter advise -p {}{}", path, own));
  return commands;
}

void write_definitions_folder(const fs::path& folder, std::string_view definitions) {
  make_folder(folder);
  for (const char* name : {"counter_defs.yaml", "config.yaml"})
    wm::write_output_file(folder / name, definitions);
}

void make_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure)
    throw wm::error{fmt::format("cannot make the folder {}: {}", folder.string(), failure.message())};
}

}  // namespace cli
