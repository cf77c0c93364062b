#pragma once

#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/formats/process_names.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE std::uint32_t process_pool::number_of(std::string_view pid, std::string_view guid) {
  const bool is_latest = !names_.empty() && names_[latest_].pid == pid && names_[latest_].guid == guid;
  return is_latest ? latest_ : turn_to(pid, guid);
}

[[gnu::noinline]] WAVEMETER_INLINE std::uint32_t process_pool::turn_to(std::string_view pid,
                                                                       std::string_view guid) {
  latest_ = keys_.number_of(concat(pid.size(), ':', pid, guid));
  if (latest_ == names_.size()) names_.push_back({std::string{pid}, std::string{guid}});
  return latest_;
}

WAVEMETER_INLINE void name_processes(std::vector<pass_data>& passes) {
  if (passes.size() < 2) return;
  std::multiset<std::string> pids;
  for (const pass_data& pass : passes) pids.insert(pass.first_process().pid);
  const bool pids_differ = std::adjacent_find(pids.begin(), pids.end()) == pids.end();
  for (pass_data& pass : passes) {
    const auto [pid, guid] = pass.first_process();
    pass.process = guid.empty() || (pids_differ && !pid.empty()) ? pid : guid;
  }
  // Guids may be passes, whose priority is their order in the file.
  if (std::ranges::any_of(passes, [&](const pass_data& pass) { return !pass.first_process().guid.empty(); }))
    return;
  sort_stably(passes, [](const pass_data& a, const pass_data& b) {
    return a.process.size() != b.process.size() ? a.process.size() < b.process.size() : a.process < b.process;
  });
}

}  // namespace wavemeter::detail
