#pragma once

#include <wavemeter/catalog/passes/planner.hpp>
#include <wavemeter/catalog/passes/sdk_facts.hpp>
#include <wavemeter/catalog/plan.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>

#include <algorithm>

namespace wavemeter {
namespace detail {

/// Why this release's rocprofv3 cannot collect the counter; empty if it can, or if only it can tell.
inline std::string obstacle_to(std::string_view counter, const schema_info& schema,
                               const release_facts& release) {
  const arch_support* const support = sdk_support_of(schema.name);
  if (support == nullptr || find_counter(schema, counter) == nullptr) return {};
  const std::string_view level = level_counter_of(counter);
  if (!sdk_event_of(schema.name, level))
    return concat("ROCm defines only some of the counters of ", schema.name);
  if (level == counter || support->accumulates <= release.number) return {};
  if (support->accumulates == no_release) return concat("ROCm cannot accumulate on ", schema.name);
  return concat("ROCm cannot accumulate on ", schema.name, " before ", release_at(support->accumulates).name);
}

}  // namespace detail

WAVEMETER_INLINE rocm_release rocm_release_of(std::string_view version) {
  const detail::release_number number = detail::parse_release(version);
  const detail::release_facts& facts = detail::release_at(number);
  return {.name = std::string{facts.name},
          .is_assumed = number > detail::release_at(detail::no_release).number,
          .rotates_groups = facts.rotates_groups};
}

WAVEMETER_INLINE pass_plan plan_passes(const schema_info& schema, const plan_options& options) {
  const detail::arch_support* const support = detail::sdk_support_of(schema.name);
  const detail::release_number least = options.rocm.empty() && support != nullptr ? support->first : 0;
  const detail::release_facts& release =
      detail::release_at(std::max(detail::parse_release(options.rocm), least));
  if (support != nullptr && support->first > release.number) {
    throw error{detail::concat("ROCm ", release.name, " does not support ", schema.name, ", which needs ",
                               detail::release_at(support->first).name, " or later"),
                error_kind::usage};
  }
  pass_plan plan = detail::plan_within(
      schema, options, {},
      [&](std::string_view counter) { return detail::obstacle_to(counter, schema, release).empty(); },
      release.selects_channels);
  plan.rocm = release.name;
  for (lost_metric& lost : plan.lost) {
    lost.why = detail::obstacle_to(lost.counter, schema, release);
    if (lost.why.empty())
      lost.why = detail::concat("ROCm ", release.name, " cannot select single L2 channels");
  }
  return plan;
}

}  // namespace wavemeter
