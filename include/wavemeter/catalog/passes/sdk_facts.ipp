#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/generated/events.hpp>
#include <wavemeter/arch/generated/passes.hpp>
#include <wavemeter/catalog/passes/sdk_facts.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/core/text.hpp>

#include <algorithm>

namespace wavemeter::detail {

WAVEMETER_INLINE const arch_support* sdk_support_of(std::string_view arch) {
  for (const arch_support& listed : sdk_archs) {
    if (listed.arch == arch) return &listed;
  }
  return nullptr;
}

WAVEMETER_INLINE std::optional<sdk_event> sdk_event_of(std::string_view arch, std::string_view our_counter) {
  const arch_support* const support = sdk_support_of(arch);
  const counter_info* const counter =
      support != nullptr ? find_counter(*find_schema(arch), our_counter) : nullptr;
  if (counter == nullptr) return std::nullopt;
  const auto column = static_cast<std::size_t>(support - sdk_archs.data());
  for (const event_row& row : sdk_events) {
    const event_cell& cell = row.cells.at(column);
    if (cell.event >= 0 && names_counter(row.name, counter->name))
      return sdk_event{std::string{row.name}, counter->block, static_cast<unsigned>(cell.event), cell.since};
  }
  return std::nullopt;
}

WAVEMETER_INLINE unsigned channels_in_one_xcd(std::string_view arch) {
  for (const xcd_channels& listed : channels_per_xcd) {
    if (listed.arch == arch) return listed.channels;
  }
  return max_channels;
}

WAVEMETER_INLINE release_number parse_release(std::string_view version) {
  if (version.empty()) return default_release;
  std::string_view rest = version;
  if (to_upper(rest).starts_with("ROCM")) rest.remove_prefix(4);
  if (rest.starts_with('-') || rest.starts_with(' ')) rest.remove_prefix(1);
  // A build's suffix, as in 6.4.1-83, changes nothing.
  const auto parts = split(rest.substr(0, rest.find_first_of("-+~")), '.');
  const auto part = [&](std::size_t i) { return i < parts.size() ? parse_count(parts[i]).value_or(100) : 0; };
  if (parts.empty() || part(0) >= 100 || part(1) >= 100)
    throw error{concat("'", version, "' is not a version of ROCm, such as 6.4 or 7.0.2"), error_kind::usage};
  return static_cast<release_number>(100 * part(0) + part(1));
}

WAVEMETER_INLINE const release_facts& release_at(release_number number) {
  const auto found = std::find_if(rocm_releases.rbegin(), rocm_releases.rend(),
                                  [&](const release_facts& release) { return release.number <= number; });
  if (found != rocm_releases.rend()) return *found;
  throw error{concat("ROCm ", number / 100, '.', number % 100, " is too old: plans need ",
                     rocm_releases.front().name, " or later"),
              error_kind::usage};
}

WAVEMETER_INLINE std::string_view level_counter_of(std::string_view counter) {
  if (counter.ends_with(accumulator_suffix)) counter.remove_suffix(accumulator_suffix.size());
  return counter;
}

}  // namespace wavemeter::detail
