#pragma once

// Counters that a release of the SDK lacks. They get names of our own, as repeating a name that a later
// release has would abort the program.

#include <wavemeter/catalog/passes/sdk_facts.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/data/sdk_definitions.hpp>

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail::sdk {

inline std::string own_name(std::string_view counter) { return concat("WM_", counter); }

/// Whether the release has the counter, or can be told of it.
inline bool can_define(std::string_view arch, std::string_view counter, release_number release) {
  const arch_support* const support = sdk_support_of(arch);
  const std::string_view level = level_counter_of(counter);
  return support != nullptr && support->first <= release && sdk_event_of(arch, level) &&
         (level == counter || support->accumulates <= release);
}

/// YAML that defines those of each arch's counters which the release lacks; empty if there are none.
inline std::string own_definitions(const std::map<std::string, std::set<std::string>>& counters_by_arch,
                                   release_number release) {
  std::map<std::string, std::vector<sdk_definition>> entries;
  for (const auto& [arch, counters] : counters_by_arch) {
    std::set<std::string_view> lacking_events;
    for (const std::string& counter : counters) {
      if (!can_define(arch, counter, release)) continue;
      const std::string_view level = level_counter_of(counter);
      const sdk_event event = *sdk_event_of(arch, level);
      const bool is_known = event.since <= release;
      if (!is_known && lacking_events.insert(level).second)
        entries[own_name(level)].push_back(sdk_definition::of_event(arch, event));
      if (level == counter) continue;
      entries[own_name(counter)].push_back(
          sdk_definition::of_accumulator(arch, is_known ? event.name : own_name(level)));
    }
  }
  if (entries.empty()) return {};
  sdk_definitions file{release};
  for (const auto& [name, by_arch] : entries) file.add(name, name, by_arch);
  // ROCm 6.4 pastes this text to the end of its own file.
  return "\n" + file.text();
}

}  // namespace wavemeter::detail::sdk
