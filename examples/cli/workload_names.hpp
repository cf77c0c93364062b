#pragma once

#include <command_line/command.hpp>

#include <wavemeter/ext/database.hpp>

#include <map>
#include <span>
#include <string>

namespace cli {

/// A database keeps one workload per name, so the second of two would fail or replace the first.
inline void refuse_equal_workload_names(std::span<const wavemeter::any_profile> profiles) {
  std::map<std::string, std::string> sources;
  for (const wavemeter::any_profile& profile : profiles) {
    const auto [first, is_new] = sources.emplace(wavemeter::default_workload_name(profile), profile.name());
    if (is_new) continue;
    throw usage_error(
        "{} and {} would both be stored as {}, so nothing was stored; import them one at a time, with "
        "`wavemeter database --import --name NAME`",
        first->second, profile.name(), first->first);
  }
}

}  // namespace cli
