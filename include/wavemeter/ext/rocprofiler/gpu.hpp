#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/ext/rocprofiler/own_definitions.hpp>
#include <wavemeter/ext/rocprofiler/sdk.hpp>
#include <wavemeter/read/system.hpp>

#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace wavemeter::detail::sdk {

/// A GPU, and what the SDK can count on it.
class gpu {
 public:
  explicit gpu(const rocprofiler_agent_v0_t& of) : agent{of}, arch{plain_arch(text_of(of.name))} {}

  /// The name under which the SDK has one of our counters; empty if it has none.
  [[nodiscard]] std::string_view name_of(std::string_view counter) {
    if (counters_.empty()) counters_ = counters_of(agent.id);
    const auto event = sdk_event_of(arch, counter);
    const bool is_accumulator = level_counter_of(counter) != counter;
    for (const std::string& name : {event ? event->name : std::string{}, own_name(counter),
                                    is_accumulator ? std::string{} : std::string{counter}}) {
      if (const auto found = counters_.find(name); found != counters_.end()) return found->first;
    }
    return {};
  }

  /// Counts these together. Configurations are kept, as a benchmark asks for the same ones again and again.
  rocprofiler_status_t configure(std::span<const std::string> counters, config_id& config) {
    const std::vector<std::string> key{counters.begin(), counters.end()};
    if (const auto made = configs_.find(key); made != configs_.end()) {
      config = made->second;
      return ROCPROFILER_STATUS_SUCCESS;
    }
    std::vector<rocprofiler_counter_id_t> ids;
    ids.reserve(key.size());
    for (const std::string& counter : key) ids.push_back(id_of(counter));
    config = {};
    const rocprofiler_status_t status = create_config(agent.id, ids.data(), ids.size(), &config);
    if (status == ROCPROFILER_STATUS_SUCCESS) configs_.emplace(key, config);
    return status;
  }

  [[nodiscard]] rocprofiler_counter_id_t id_of(std::string_view counter) {
    const std::string_view name = name_of(counter);
    if (name.empty()) throw error{concat("rocprofiler-sdk has no counter ", counter, " for ", arch)};
    return counters_.at(name);
  }

  [[nodiscard]] system_info reported_system() const {
    system_info found{.gpu_arch = arch};
    if (const gpu_model* row = find_gpu_model(text_of(agent.product_name))) found.gpu_model = row->model;
    found.cu_per_gpu = if_positive(agent.cu_count);
    found.se_per_gpu = if_positive(agent.num_shader_banks);
    found.simd_per_cu = if_positive(agent.simd_per_cu);
    found.wave_size = if_positive(agent.wave_front_size);
    found.workgroup_max_size = if_positive(agent.workgroup_max_size);
    found.max_waves_per_cu = if_positive(agent.max_waves_per_cu);
    found.max_sclk = if_positive(agent.max_engine_clk_fcompute);
    found.num_xcd = if_positive(agent.num_xcc);
    found.gpu_chip_id = if_positive(agent.device_id);
    return found;
  }

  /// The agent's figures, completed as a profile's are.
  [[nodiscard]] system_info system(std::vector<std::string>& notes) {
    system_info found = reported_system();
    complete_system(found, {}, notes);
    if (!found.total_l2_chan) found.total_l2_chan = if_positive(channels());
    return found;
  }

  /// Whether one summary can hold the dispatches of both.
  [[nodiscard]] bool is_like(const gpu& other) const {
    const auto figures = [](const gpu& of) {
      return std::tie(of.arch, of.agent.cu_count, of.agent.num_xcc, of.agent.max_engine_clk_fcompute);
    };
    return figures(*this) == figures(other);
  }

  [[nodiscard]] std::string title() const {
    return concat("GPU ", agent.logical_node_type_id, " (", arch, ')');
  }

  rocprofiler_agent_v0_t agent;
  std::string arch;

 private:
  /// The agent does not tell, but a counter with an instance per channel does.
  double channels() {
    for (const counter_info& counter : find_schema(arch)->counters) {
      if (counter.instances == 0 || name_of(counter.name).empty()) continue;
      double count = 1;
      for (const counter_axis& each : dimensions_of(id_of(counter.name)))
        count *= static_cast<double>(each.size);
      return count;
    }
    return 0;
  }

  counter_ids counters_;
  std::map<std::vector<std::string>, config_id> configs_;
};

}  // namespace wavemeter::detail::sdk
