#include "gate.hpp"

#include <command_line/console.hpp>

#include <wavemeter/catalog/analyze.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace cli {
namespace {

namespace wm = wavemeter;

constexpr std::size_t most_lines = 10;

std::set<std::string> kernels_in(std::span<const subject> runs) {
  std::set<std::string> names;
  for (const subject& run : runs) {
    for (wm::kernel_timing& kernel : wm::analyze(run.dispatches, {.blocks = {"0.1"}, .listed = 1}).timings)
      names.insert(std::move(kernel.name));
  }
  return names;
}

/// The kernel of that name, or else the only one whose name holds a match.
std::string kernel_named(const std::string& pattern, const std::set<std::string>& names,
                         std::string_view where) {
  if (names.contains(pattern)) return pattern;
  std::vector<std::string> found;
  std::ranges::copy_if(names, std::back_inserter(found), search_for_any({pattern}, "--pair"));
  if (found.size() == 1) return found.front();
  if (found.empty()) throw usage_error("--pair: no selected kernel of {} matches '{}'", where, pattern);
  throw usage_error("--pair: '{}' matches {} kernels of {}, such as {} and {}", pattern, found.size(), where,
                    found[0], found[1]);
}

/// Adds a line for each of the first items, and one for the rest.
void add_lines(std::vector<std::string>& lines, const auto& items, const auto& line_of) {
  for (std::size_t i = 0; i < std::min(items.size(), most_lines); ++i) lines.push_back(line_of(items[i]));
  if (items.size() > most_lines) lines.push_back(fmt::format("and {} more", items.size() - most_lines));
}

void add_losses(std::vector<std::string>& lines, const wm::comparison& compared) {
  add_lines(lines, compared.losses, [&](const wm::loss& each) {
    const bool may_be_renamed = each.kind == wm::grouping::kernel && each.metric.empty();
    return fmt::format("{} lacks {}{}", compared.runs[each.run].run, each.text(),
                       may_be_renamed ? "; if it was renamed, give --pair OLD NEW" : "");
  });
}

void require_values(const wm::comparison& compared, std::string_view flag) {
  if (compared.compared != 0 || !compared.losses.empty()) return;
  throw wm::error{
      fmt::format("{}: no selected metric has an average both in the baseline and in another run", flag)};
}

void add_moved(std::vector<std::string>& lines, const wm::comparison& compared, double percent) {
  require_values(compared, "--report-diff");
  const std::vector<wm::change> moved = compared.beyond(percent);
  if (moved.empty()) return;
  const wm::change& first = moved.front();
  lines.push_back(fmt::format("{} moved by more than {}%, such as {} {}{} from {} to {}",
                              wm::counted(moved.size(), "average", "averages"), wm::exact_number(percent),
                              first.id, first.metric, first.group.empty() ? "" : " of " + first.group,
                              wm::exact_number(first.baseline), wm::exact_number(first.value)));
}

/// Pooled over kernels, one's gain would hide another's loss. Without blocks, only the time counts.
wm::comparison compare_by_kernel(std::span<const subject> runs, wm::analyze_options options,
                                 std::span<const wm::kernel_pair> pairs) {
  options.by = wm::grouping::kernel;
  options.sort.clear();
  options.for_comparison = true;
  std::vector<wm::report> reports;
  const bool times_only = options.blocks.empty();
  if (times_only) options.blocks = {"kernel.duration"};
  for (const subject& run : runs) {
    // AMD's panel files have no keys.
    options.metrics = times_only ? nullptr : &run.metrics;
    reports.push_back(wm::analyze(run.dispatches, options));
  }
  return wm::compare(std::move(reports), pairs);
}

void add_worse(std::vector<std::string>& lines, const wm::comparison& by_kernel, double percent) {
  require_values(by_kernel, "--fail-if-worse");
  const wm::report& baseline = by_kernel.runs.front();
  const auto has_value = [&](const auto& said) {
    for (std::size_t group = 0; group < baseline.groups.size(); ++group) {
      const wm::result* value = baseline.find(said.first, wm::statistic::avg, group);
      if (value != nullptr && *value) return true;
    }
    return false;
  };
  if (std::ranges::none_of(baseline.better, has_value))
    throw usage_error(
        "--fail-if-worse: no selected metric has a value and is better one way; add kernel.duration to -b");
  add_lines(lines, by_kernel.worse(percent), [&](const wm::change& each) {
    return fmt::format("{} of kernel {} is worse by more than {}% in {}: from {:g} to {:g} {}{}", each.key,
                       each.group, wm::exact_number(percent), by_kernel.runs[each.run].run, each.baseline,
                       each.value, each.unit,
                       each.verdict == wm::trend::noise ? ", though within the spread of its launches" : "");
  });
}

}  // namespace

flag_group gate_flags::flags() {
  const auto add_pair = [this](values given) {
    if (given.size() != 2)
      throw usage_error("it takes a kernel's old name and its new one, not {}",
                        wm::counted(given.size(), "value", "values"));
    paired.insert(paired.end(), given.begin(), given.end());
  };
  return {"Comparing several paths",
          {{"--report-diff", "PERCENT",
            "Exit with status 3 if an average moves by more than this, or if a run lacks a kernel or a value "
            "of the baseline.",
            into(report_diff)},
           {"--fail-if-worse", "PERCENT",
            "The same for each kernel, and only for changes for the worse. Without -b, only the time counts.",
            into(fail_if_worse)},
           {"--pair",
            "NAME",
            "A kernel's name in the baseline, then its new name; each may be a regular expression.",
            {.takes = arity::several, .store = add_pair}}}};
}

void gate_flags::settle(std::size_t paths) const {
  for (const std::string_view flag : {"--report-diff", "--fail-if-worse", "--pair"}) {
    if (was_given(flag) && paths < 2)
      throw usage_error("{} needs a baseline and another run: give -p twice", flag);
  }
}

std::vector<wm::kernel_pair> gate_flags::pairs_in(std::span<const subject> runs,
                                                  const selection_flags& selection) const {
  const bool picks_for_each =
      selection.kernels.size() > 1 || selection.kernel_names.size() > 1 || selection.dispatches.size() > 1;
  if (paired.empty() && !picks_for_each) return {};
  const std::set<std::string> old_names = kernels_in(runs.first(1));
  std::vector<wm::kernel_pair> pairs;
  if (paired.empty()) {
    for (std::size_t run = 1; run < runs.size() && old_names.size() == 1; ++run) {
      const std::set<std::string> names = kernels_in(runs.subspan(run, 1));
      if (names.size() == 1 && names != old_names) pairs.push_back({*old_names.begin(), *names.begin()});
    }
    return pairs;
  }
  const std::set<std::string> new_names = kernels_in(runs.subspan(1));
  for (std::size_t i = 0; i < paired.size(); i += 2) {
    pairs.push_back({kernel_named(paired[i], old_names, "the baseline"),
                     kernel_named(paired[i + 1], new_names, "the other runs")});
  }
  return pairs;
}

std::vector<std::string> gate_flags::failures(const wm::comparison& compared, std::span<const subject> runs,
                                              const wm::analyze_options& options,
                                              std::span<const wm::kernel_pair> pairs) const {
  std::vector<std::string> lines;
  if (report_diff) {
    add_losses(lines, compared);
    add_moved(lines, compared, *report_diff);
  }
  if (!fail_if_worse) return lines;
  const auto judge = [&](const wm::comparison& by_kernel) {
    if (!report_diff || compared.losses.empty()) add_losses(lines, by_kernel);
    add_worse(lines, by_kernel, *fail_if_worse);
  };
  if (options.by == wm::grouping::kernel && !options.blocks.empty()) {
    judge(compared);
  } else {
    judge(compare_by_kernel(runs, options, pairs));
  }
  return lines;
}

}  // namespace cli
