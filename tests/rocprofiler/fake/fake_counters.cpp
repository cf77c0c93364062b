// The fake's definitions, configurations and records.

#include "fake_state.hpp"

#include <rocprofiler-sdk/experimental/counters.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <set>

namespace fake_sdk {
namespace {

#if ROCPROFILER_VERSION_MAJOR >= 1
using dimension_info = rocprofiler_counter_record_dimension_info_t;
#define CREATE_CONFIG rocprofiler_create_counter_config
#else
using dimension_info = rocprofiler_record_dimension_info_t;
#define CREATE_CONFIG rocprofiler_create_profile_config
#endif

struct definition {
  std::string name;
  /// The first of its arch.
  const device* on = nullptr;
  const event* counts = nullptr;
  bool accumulates = false;
};

struct definitions {
  std::string appended;
  bool are_loaded = false;
  /// By counter id, less one.
  std::deque<definition> all;
  /// By config id, less one.
  std::vector<std::pair<std::size_t, std::vector<std::uint64_t>>> configs;

  static definitions& get() {
    static definitions& only = *new definitions;
    return only;
  }
};

const definition* defined(const std::string& arch, const std::string& name) {
  for (const definition& each : definitions::get().all) {
    if (each.name == name && each.on->arch == arch) return &each;
  }
  return nullptr;
}

void define(const std::string& name, const std::string& arch, const YAML::Node& fields) {
  const auto on = std::ranges::find(machine::get().devices, arch, &device::arch);
  if (on == machine::get().devices.end()) return;
  if (defined(arch, name) != nullptr) die(name + " is defined twice");
  if (!fields["expression"]) {
    const auto counts = std::ranges::find_if(on->events, [&](const event& each) {
      return each.block == fields["block"].as<std::string>() && each.number == fields["event"].as<unsigned>();
    });
    if (counts == on->events.end()) die(name + " is no event of " + arch);
    definitions::get().all.push_back({name, &*on, &*counts});
    return;
  }
  const auto text = fields["expression"].as<std::string>();
  const std::string start = "accumulate(";
  if (!text.starts_with(start) || !text.ends_with(", HIGH_RES)")) die("cannot parse " + text);
  const definition* level = defined(arch, text.substr(start.size(), text.find(',') - start.size()));
  if (level == nullptr || level->counts->block != "SQ" || arch == "gfx906" || arch == "gfx908")
    die("cannot " + text + " on " + arch);
  definitions::get().all.push_back({name, &*on, level->counts, true});
}

/// Each release ignores the other's schema.
void define_appended(const YAML::Node& file, bool expressions) {
  const auto take = [&](const std::string& name, const YAML::Node& entry, const std::string& arch,
                        const YAML::Node& fields) {
    if (!entry["description"]) die(name + " has no description");
    if (fields["expression"].IsDefined() == expressions) define(name, arch, fields);
  };
#if ROCPROFILER_VERSION_MAJOR >= 1
  if (!file["rocprofiler-sdk"]) return;
  for (const YAML::Node& entry : file["rocprofiler-sdk"]["counters"]) {
    for (const YAML::Node& fields : entry["definitions"]) {
      for (const YAML::Node& arch : fields["architectures"])
        take(entry["name"].as<std::string>(), entry, arch.as<std::string>(), fields);
    }
  }
#else
  for (const auto& entry : file) {
    for (const auto& arch : entry.second["architectures"])
      take(entry.first.as<std::string>(), entry.second, arch.first.as<std::string>(), arch.second);
  }
#endif
}

definitions& loaded() {
  definitions& known = definitions::get();
  if (std::exchange(known.are_loaded, true)) return known;
  std::set<std::string> archs;
  for (const device& on : machine::get().devices) {
    if (!archs.insert(on.arch).second) continue;
    for (const event& each : on.events) {
      if (!each.sdk_name.empty()) known.all.push_back({each.sdk_name, &on, &each});
    }
  }
  for (const bool expressions : {false, true}) define_appended(YAML::Load(known.appended), expressions);
  return known;
}

const definition* counter_at(std::uint64_t handle) {
  return handle - 1 < loaded().all.size() ? &loaded().all[handle - 1] : nullptr;
}

// A record's id holds the counter, then a byte for each of these.
constexpr std::array<const char*, 3> dimension_names{"DIMENSION_INSTANCE", "DIMENSION_SHADER_ENGINE",
                                                     "DIMENSION_XCC"};
constexpr unsigned counter_shift = 48;
constexpr rocprofiler_counter_dimension_id_t first_dimension = 3;

/// In the order of the names; 0 where the block lacks the dimension.
std::array<std::uint32_t, 3> extents_of(const std::string& block, const device& on) {
  const bool is_per_cu = block == "TA" || block == "TD" || block == "TCP";
  const std::uint32_t engines =
      is_per_cu || block == "SQ" || block == "SPI" ? on.shader_engines / on.xcds : 0;
  const std::uint32_t per_engine = (on.cus + on.shader_engines - 1) / on.shader_engines;
  return {block == "TCC" ? on.channels / on.xcds : (is_per_cu ? per_engine : 1), engines,
          on.xcds > 1 ? on.xcds : 0};
}

unsigned slots_of(const std::string& block) {
  const std::map<std::string, unsigned> more_than_two{
      {"SQ", 8}, {"SPI", 6}, {"TCP", 4}, {"TCC", 4}, {"TCA", 4}};
  return more_than_two.contains(block) ? more_than_two.at(block) : 2;
}

/// The real SDK overlooks an accumulator's second slot when it makes a configuration.
bool fits(const std::vector<std::uint64_t>& counters, bool with_second_slots) {
  std::map<std::string, unsigned> taken;
  return std::ranges::all_of(counters, [&](std::uint64_t handle) {
    const definition& counter = *counter_at(handle);
    taken[counter.counts->block] += counter.accumulates && with_second_slots ? 2U : 1U;
    return taken[counter.counts->block] <= slots_of(counter.counts->block);
  });
}

void append_records(std::uint64_t handle, const launch& kernel, std::vector<record>& records) {
  const definition& counter = *counter_at(handle);
  const auto [instances, engines, xcds] =
      extents_of(counter.counts->block, machine::get().devices[kernel.device]);
  const std::uint32_t count = instances * std::max(engines, 1U) * std::max(xcds, 1U);
  const auto value_of = [&](const std::string& key) {
    return kernel.values.contains(key) ? kernel.values.at(key) : 0;
  };
  const std::string key = counter.counts->key + (counter.accumulates ? "_ACCUM" : "");
  const bool has_channels = kernel.values.contains(key + "[0]");
  const double total = value_of(key);
  const double share = std::floor(total / count);
  for (std::uint64_t i = 0; i < count; ++i) {
    record made{};
    const std::uint64_t outer = i / instances;
    made.id = handle << counter_shift | i % instances | outer % std::max(engines, 1U) << 8U |
              outer / std::max(engines, 1U) << 16U;
    made.counter_value = i + 1 < count ? share : total - share * (count - 1);
    if (has_channels) made.counter_value = value_of(key + '[' + std::to_string(i) + ']');
    made.agent_id.handle = first_device_handle + kernel.device;
    records.push_back(made);
  }
}

}  // namespace

std::vector<record> records_of(const launch& kernel, config_id config) {
  const std::lock_guard guard{machine::get().lock};
  const auto& [on, counters] = loaded().configs.at(config.handle - 1);
  if (on != kernel.device) die("the configuration is another agent's");
  if (!fits(counters, true)) die("too many counters of a block");
  std::set<const event*> events;
  std::vector<record> records;
  for (const std::uint64_t handle : counters) {
    if (!events.insert(counter_at(handle)->counts).second)
      die("two names for " + counter_at(handle)->counts->key);
    append_records(handle, kernel, records);
  }
  return records;
}

}  // namespace fake_sdk

extern "C" {

rocprofiler_status_t rocprofiler_load_counter_definition(const char* yaml, std::size_t size,
                                                         rocprofiler_counter_flag_t flags) {
  using namespace fake_sdk;
  const std::lock_guard guard{machine::get().lock};
  if (flags != ROCPROFILER_COUNTER_FLAG_APPEND_DEFINITION) die("the SDK's own definitions would be lost");
  if (definitions::get().are_loaded) return ROCPROFILER_STATUS_ERROR;
  definitions::get().appended.assign(yaml, size);
  return ROCPROFILER_STATUS_SUCCESS;
}

rocprofiler_status_t rocprofiler_iterate_agent_supported_counters(
    rocprofiler_agent_id_t agent,
    rocprofiler_status_t (*take)(rocprofiler_agent_id_t, rocprofiler_counter_id_t*, std::size_t, void*),
    void* data) {
  using namespace fake_sdk;
  std::vector<rocprofiler_counter_id_t> ids;
  {
    const std::lock_guard guard{machine::get().lock};
    const std::string& arch = machine::get().devices.at(agent.handle - first_device_handle).arch;
    for (std::uint64_t handle = 1; counter_at(handle) != nullptr; ++handle) {
      if (counter_at(handle)->on->arch == arch) ids.push_back({handle});
    }
  }
  return ids.empty() ? ROCPROFILER_STATUS_ERROR_AGENT_ARCH_NOT_SUPPORTED
                     : take(agent, ids.data(), ids.size(), data);
}

rocprofiler_status_t rocprofiler_query_counter_info(rocprofiler_counter_id_t id,
                                                    rocprofiler_counter_info_version_id_t /*version*/,
                                                    void* info) {
  using namespace fake_sdk;
  const std::lock_guard guard{machine::get().lock};
  if (counter_at(id.handle) == nullptr) return ROCPROFILER_STATUS_ERROR_COUNTER_NOT_FOUND;
  static_cast<rocprofiler_counter_info_v0_t*>(info)->id = id;
  static_cast<rocprofiler_counter_info_v0_t*>(info)->name = counter_at(id.handle)->name.c_str();
  return ROCPROFILER_STATUS_SUCCESS;
}

rocprofiler_status_t rocprofiler_iterate_counter_dimensions(
    rocprofiler_counter_id_t id,
    rocprofiler_status_t (*take)(rocprofiler_counter_id_t, const fake_sdk::dimension_info*, std::size_t,
                                 void*),
    void* data) {
  using namespace fake_sdk;
  const std::lock_guard guard{machine::get().lock};
  const definition* counter = counter_at(id.handle);
  if (counter == nullptr) return ROCPROFILER_STATUS_ERROR_COUNTER_NOT_FOUND;
  const auto extents = extents_of(counter->counts->block, *counter->on);
  std::vector<dimension_info> dimensions;
  for (std::size_t i = 0; i < extents.size(); ++i) {
    if (extents.at(i) > 0) dimensions.push_back({dimension_names.at(i), extents.at(i), first_dimension + i});
  }
  return take(id, dimensions.data(), dimensions.size(), data);
}

rocprofiler_status_t rocprofiler_query_record_counter_id(rocprofiler_counter_instance_id_t id,
                                                         rocprofiler_counter_id_t* counter) {
  counter->handle = id >> fake_sdk::counter_shift;
  return ROCPROFILER_STATUS_SUCCESS;
}

rocprofiler_status_t rocprofiler_query_record_dimension_position(rocprofiler_counter_instance_id_t id,
                                                                 rocprofiler_counter_dimension_id_t dimension,
                                                                 std::size_t* position) {
  *position = id >> 8 * (dimension - fake_sdk::first_dimension) & 0xFFU;
  return ROCPROFILER_STATUS_SUCCESS;
}

rocprofiler_status_t CREATE_CONFIG(rocprofiler_agent_id_t agent, rocprofiler_counter_id_t* ids,
                                   std::size_t count, fake_sdk::config_id* config) {
  using namespace fake_sdk;
  const std::lock_guard guard{machine::get().lock};
  const std::size_t on = agent.handle - first_device_handle;
  std::vector<std::uint64_t> counters;
  if (config->handle != 0) counters = loaded().configs.at(config->handle - 1).second;
  for (std::size_t i = 0; i < count; ++i) {
    const definition* counter = counter_at(ids[i].handle);
    if (counter == nullptr) return ROCPROFILER_STATUS_ERROR_COUNTER_NOT_FOUND;
    if (counter->on->arch != machine::get().devices.at(on).arch ||
        counter->counts->key == machine::get().trouble.refused)
      return ROCPROFILER_STATUS_ERROR_METRIC_NOT_VALID_FOR_AGENT;
    counters.push_back(ids[i].handle);
  }
  if (!fits(counters, false)) return ROCPROFILER_STATUS_ERROR_EXCEEDS_HW_LIMIT;
  loaded().configs.emplace_back(on, counters);
  config->handle = loaded().configs.size();
  return ROCPROFILER_STATUS_SUCCESS;
}
}
