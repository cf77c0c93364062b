#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/discover/machine.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

namespace wavemeter::detail {

inline bool same_kind_of_gpu(const system_info& a, const system_info& b) {
  return a.gpu_arch == b.gpu_arch && a.cu_per_gpu == b.cu_per_gpu;
}

WAVEMETER_INLINE std::vector<std::uint32_t> gpus_used_by(const pass_data& pass) {
  // Spares most dispatches the search.
  std::array<std::optional<std::uint32_t>, 64> recent{};
  std::set<std::uint32_t> seen;
  std::vector<std::uint32_t> gpus;
  if (!pass.has_gpu || pass.launches.empty()) return gpus;
  if (pass.launches.is_of_one_gpu()) return {pass.launches.back().gpu};
  for (const launch& each : pass.launches) {
    std::optional<std::uint32_t>& latest = recent.at(each.gpu % recent.size());
    if (latest == each.gpu) continue;
    latest = each.gpu;
    if (seen.insert(each.gpu).second) gpus.push_back(each.gpu);
  }
  return gpus;
}

/// Null if no GPU has that number.
inline const gpu_agent* agent_numbered(const pass_data& pass, std::uint32_t gpu, bool by_node_id) {
  if (pass.numbers_gpus_by_type) return gpu < pass.agents.size() ? &pass.agents[gpu] : nullptr;
  const auto found = std::ranges::find_if(pass.agents, [&](const gpu_agent& agent) {
    return by_node_id ? agent.node_id == gpu : agent.id == gpu;
  });
  return found == pass.agents.end() ? nullptr : &*found;
}

/// Whether some id is no GPU's logical id, and all are GPUs' node ids.
inline bool uses_node_ids(std::span<const pass_data> passes) {
  bool all_logical = true;
  for (const pass_data& pass : passes) {
    if (pass.agents.empty() || pass.numbers_gpus_by_type) continue;
    for (const std::uint32_t gpu : gpus_used_by(pass)) {
      if (agent_numbered(pass, gpu, true) == nullptr) return false;
      if (agent_numbered(pass, gpu, false) == nullptr) all_logical = false;
    }
  }
  return !all_logical;
}

/// That of the GPU that ran the first dispatch; failing a match, of the first GPU. Sets `doubt` if the
/// figures may not be those of every dispatch.
inline std::shared_ptr<const system_info> system_of_agents(const pass_data& pass, bool by_node_id,
                                                           std::string& doubt) {
  const std::vector<std::uint32_t> gpus = gpus_used_by(pass);
  const auto known = std::ranges::find_if(
      gpus, [&](std::uint32_t gpu) { return agent_numbered(pass, gpu, by_node_id) != nullptr; });
  const gpu_agent& first =
      known == gpus.end() ? pass.agents.front() : *agent_numbered(pass, *known, by_node_id);
  const auto is_alike = [&](const gpu_agent& agent) {
    return same_kind_of_gpu(*agent.system, *first.system);
  };
  if (pass.launches.empty() || std::ranges::all_of(pass.agents, is_alike)) return first.system;
  if (known == gpus.end()) {
    doubt =
        "nothing tells which of the machine's different GPUs ran it, so the first one's figures are used; "
        "check them, and correct them with --specs-correction";
    return first.system;
  }
  for (const std::uint32_t gpu : gpus) {
    const gpu_agent* agent = agent_numbered(pass, gpu, by_node_id);
    if (agent != nullptr && is_alike(*agent)) continue;
    doubt = fmt::format(
        "GPU {} {} of another kind than GPU {}, whose figures are used; select one with --gpu-id and correct "
        "them if need be",
        gpu, agent != nullptr ? "is" : "may be", *known);
    break;
  }
  return first.system;
}

WAVEMETER_INLINE machine_files::machine_files(const found_folder& folder) {
  for (const found_file& file : folder.files) {
    const file_content* const content = &file.content;
    if (content->system) {
      if (first_system_ == nullptr) first_system_ = content;
      if (sysinfo_ == nullptr && equal_ignoring_case(file_stem(file.path), "sysinfo")) sysinfo_ = content;
    } else if (!content->agents.empty()) {
      if (first_agents_ == nullptr) first_agents_ = content;
      const std::string name = file.path.filename().string();
      for (auto end = name.find('_'); end != std::string::npos; end = name.find('_', end + 1))
        by_prefix_.try_emplace(name.substr(0, end), content);
    }
  }
}

WAVEMETER_INLINE const file_content* machine_files::describing(const found_file& file) const {
  if (sysinfo_ != nullptr) return sysinfo_;
  if (!file.content.system && !file.content.agents.empty()) return &file.content;
  const auto namesake = by_prefix_.find(process_prefix(file.path));
  if (namesake != by_prefix_.end()) return namesake->second;
  return first_agents_ != nullptr ? first_agents_ : first_system_;
}

WAVEMETER_INLINE void attach_machine(const file_content& machine, std::span<pass_data> passes) {
  for (pass_data& pass : passes) {
    pass.system = machine.system;
    if (pass.system) continue;
    for (const gpu_agent& agent : machine.agents) {
      if (pass.processes.size() == 1 && agent.guid == pass.processes.front().guid)
        pass.agents.push_back(agent);
    }
    if (pass.agents.empty()) pass.agents = machine.agents;
  }
}

WAVEMETER_INLINE void choose_agents(std::span<pass_data> passes, std::vector<std::string>& warnings) {
  const bool all_by_node_id = uses_node_ids(passes);
  std::set<std::string> said;
  const auto say = [&](const pass_data& pass, const std::string& text) {
    if (!text.empty() && said.insert(text).second)
      warnings.push_back(fmt::format("{}: {}", pass.path.string(), text));
  };
  for (pass_data& pass : passes) {
    if (pass.agents.empty()) continue;
    const bool by_node_id = !pass.numbers_gpus_by_type && (all_by_node_id || uses_node_ids({&pass, 1}));
    if (by_node_id)
      say(pass, "the agents' numbers are taken as node ids, as --agent-index absolute writes them");
    std::string doubt;
    pass.system = system_of_agents(pass, by_node_id, doubt);
    say(pass, doubt);
  }
}

}  // namespace wavemeter::detail
