#pragma once

#include <wavemeter/arch/generated/passes.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/write/plan_files.hpp>

#include <set>
#include <string_view>

namespace wavemeter {
namespace detail {

WAVEMETER_INLINE std::string rocprofv3_name(std::string_view arch, std::string_view counter) {
  for (const counter_prefix& prefix : rocprofv3_prefixes) {
    if (prefix.arch == arch && counter.starts_with(prefix.ours)) {
      return concat(prefix.theirs, counter.substr(prefix.ours.size()));
    }
  }
  return std::string{counter};
}

WAVEMETER_INLINE unsigned channels_an_xcd(std::string_view arch) {
  for (const xcd_channels& listed : channels_per_xcd) {
    if (listed.arch == arch) return listed.channels;
  }
  return max_channels;
}

WAVEMETER_INLINE std::string rocprofv3_definition(std::string_view arch, std::string_view name,
                                                  std::string_view description, std::string_view expression) {
  return concat("  - name: ", name, "\n    description: ", description,
                "\n    properties: []\n    definitions:\n    - architectures: [", arch,
                "]\n      expression: ", expression, '\n');
}

/// The definitions that one counter needs, if any.
WAVEMETER_INLINE std::string rocprofv3_definitions_of(std::string_view arch, const planned_counter& counter) {
  const std::string name = rocprofv3_name(arch, counter.name);
  if (name.ends_with(accumulator_suffix)) {
    const std::string level = name.substr(0, name.size() - accumulator_suffix.size());
    return rocprofv3_definition(arch, name, concat(level, " added up over the cycles"),
                                concat("accumulate(", level, ", HIGH_RES)"));
  }
  const unsigned per_xcd = channels_an_xcd(arch);
  std::string text;
  for (const unsigned channel : counter.channels) {
    text +=
        rocprofv3_definition(arch, concat(name, '[', channel, ']'), concat(name, " in L2 channel ", channel),
                             concat("select(", name, ",[DIMENSION_XCC=[", channel / per_xcd,
                                    "], DIMENSION_INSTANCE=[", channel % per_xcd, "]])"));
  }
  return text;
}

}  // namespace detail

WAVEMETER_INLINE std::string rocprofv3_input(const pass_plan& plan) {
  std::string text;
  for (const auto& pass : plan.passes) {
    text += "pmc:";
    for (const planned_counter& counter : pass) {
      const std::string name = detail::rocprofv3_name(plan.arch, counter.name);
      if (counter.total) text += detail::concat(' ', name);
      for (const unsigned channel : counter.channels) text += detail::concat(' ', name, '[', channel, ']');
    }
    text += '\n';
  }
  return text;
}

WAVEMETER_INLINE std::string rocprofv3_definitions(const pass_plan& plan) {
  std::string entries;
  std::set<std::string_view> defined;
  for (const auto& pass : plan.passes) {
    for (const planned_counter& counter : pass) {
      if (defined.insert(counter.name).second)
        entries += detail::rocprofv3_definitions_of(plan.arch, counter);
    }
  }
  return detail::concat("rocprofiler-sdk:\n  counters-schema-version: 1\n  counters:",
                        entries.empty() ? " []\n" : "\n", entries);
}

}  // namespace wavemeter
