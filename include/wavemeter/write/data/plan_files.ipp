#pragma once

#include <wavemeter/arch/generated/passes.hpp>
#include <wavemeter/catalog/passes/sdk_facts.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/write/data/sdk_definitions.hpp>
#include <wavemeter/write/plan_files.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace wavemeter {
namespace detail {

inline std::string rocprofv3_name(std::string_view arch, std::string_view counter) {
  const auto event = sdk_event_of(arch, counter);
  return event ? event->name : std::string{counter};
}

/// The definitions that a plan needs.
class sdk_definitions_file {
 public:
  explicit sdk_definitions_file(const pass_plan& plan)
      : arch_{plan.arch}, release_{parse_release(plan.rocm)} {}

  /// With `lacking_only`, the events that the release itself defines are left out.
  void add_passes(const pass_plan& plan, bool lacking_only) {
    std::map<std::string_view, std::set<unsigned>> channels;
    for (const auto& pass : plan.passes) {
      for (const planned_counter& counter : pass) {
        if (counter.derived) continue;
        channels[level_counter_of(counter.name)];
        channels[counter.name].insert(counter.channels.begin(), counter.channels.end());
      }
    }
    for (const auto& [counter, wanted] : channels) {
      const auto event = sdk_event_of(arch_, counter);
      if (event && (!lacking_only || event->since > release_)) {
        definitions_.add(event->name, concat("Event ", event->event, " of block ", event->block),
                         {sdk_definition::of_event(arch_, *event)});
      }
      add_expressions(counter, wanted);
    }
  }

  /// rocprofv3 7 aborts if any GPU of the machine has no definition at all, even one that runs nothing.
  void add_other_archs() {
    std::vector<std::string> others{bystander_archs.begin(), bystander_archs.end()};
    for (const arch_support& each : sdk_archs) {
      if (each.arch != arch_) others.emplace_back(each.arch);
    }
    definitions_.add("NOT_PROFILED", "Lets rocprofv3 start beside a GPU of another arch",
                     {{others, {"expression: simd_count"}}});
  }

  [[nodiscard]] std::string text() const { return definitions_.text(); }

 private:
  void add_expressions(std::string_view counter, const std::set<unsigned>& channels) {
    const std::string level = rocprofv3_name(arch_, level_counter_of(counter));
    if (counter.ends_with(accumulator_suffix)) {
      definitions_.add(counter, concat(level, " added up over the cycles"),
                       {sdk_definition::of_accumulator(arch_, level)});
    }
    const unsigned per_xcd = channels_in_one_xcd(arch_);
    for (const unsigned channel : channels) {
      const std::string field = concat("expression: select(", level, ",[DIMENSION_XCC=[", channel / per_xcd,
                                       "], DIMENSION_INSTANCE=[", channel % per_xcd, "]])");
      definitions_.add(concat(level, '[', channel, ']'), concat(level, " in L2 channel ", channel),
                       {{.archs = {arch_}, .fields = {field}}});
    }
  }

  std::string arch_;
  release_number release_;
  sdk_definitions definitions_{release_};
};

/// A GPU moves to the next group with each launch, whatever its kernel. So a loop of N launches meets every
/// group only if N shares no factor with their number, which is therefore a prime, and not one of the common
/// small ones.
inline std::size_t rotation_length(std::size_t passes) {
  constexpr std::size_t shortest = 7;
  if (passes < 2) return passes;
  for (std::size_t length = std::max(passes, shortest);; ++length) {
    std::size_t divisor = 2;
    while (length % divisor != 0) ++divisor;
    if (divisor == length) return length;
  }
}

}  // namespace detail

WAVEMETER_INLINE std::vector<std::string> rocprofv3_names(std::string_view arch,
                                                          std::span<const planned_counter> pass) {
  std::vector<std::string> names;
  for (const planned_counter& counter : pass) {
    const std::string name = detail::rocprofv3_name(arch, counter.name);
    if (counter.total) names.push_back(name);
    for (const unsigned channel : counter.channels) names.push_back(detail::concat(name, '[', channel, ']'));
  }
  return names;
}

WAVEMETER_INLINE std::string rocprofv3_input(const pass_plan& plan) {
  std::string text;
  for (const auto& pass : plan.passes)
    text += detail::concat("pmc: ", detail::join(rocprofv3_names(plan.arch, pass), " "), '\n');
  return text;
}

WAVEMETER_INLINE std::string rocprofv3_groups(const pass_plan& plan) {
  // The groups travel in one environment variable, which Linux limits to 128 KiB with its name.
  constexpr std::size_t most_bytes = 131000;
  std::vector<std::string> groups;
  std::size_t bytes = 0;
  for (std::size_t turn = 0; turn < detail::rotation_length(plan.passes.size()); ++turn) {
    const auto& pass = plan.passes[turn % plan.passes.size()];
    if (const auto derived = std::ranges::find(pass, true, &planned_counter::derived); derived != pass.end())
      throw error{derived->name + " is derived by ROCm, and needs a run of its own", error_kind::usage};
    const std::vector<std::string> names = rocprofv3_names(plan.arch, pass);
    bytes += detail::concat("pmc: ", detail::join(names, " "), '\n').size();
    groups.push_back(detail::concat("  [\"", detail::join(names, "\", \""), "\"]"));
  }
  if (bytes > most_bytes)
    throw error{"the plan has too many names for one run: ask for fewer single channels", error_kind::usage};
  return detail::concat("{\"jobs\": [{\"pmc_group_interval\": 1, \"pmc_groups\": [\n",
                        detail::join(groups, ",\n"), "\n]}]}\n");
}

WAVEMETER_INLINE std::string rocprofv3_counter_defs(const pass_plan& plan) {
  detail::sdk_definitions_file file{plan};
  file.add_passes(plan, false);
  file.add_other_archs();
  return file.text();
}

WAVEMETER_INLINE std::string rocprofv3_definitions(const pass_plan& plan) {
  detail::sdk_definitions_file file{plan};
  file.add_passes(plan, true);
  return file.text();
}

}  // namespace wavemeter
