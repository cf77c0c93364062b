// The fake's life: registration, contexts, kernels, and the threads that deliver records.

#include "fake_state.hpp"

#include <rocprofiler-sdk/registration.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <random>
#include <thread>
#include <tuple>

// As in the real SDK, this reference makes the linker export the function from a program that has it.
#pragma weak rocprofiler_configure

namespace fake_sdk {
namespace {

using on_symbol = void (*)(rocprofiler_callback_tracing_record_t, rocprofiler_user_data_t*, void*);
using symbol_data = rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t;

struct context {
  bool is_active = false;
  on_symbol symbols = nullptr;
  void* symbols_argument = nullptr;
  service counting{};
};

struct delivery {
  service to;
  dispatch_data launch;
  std::vector<record> records;
  rocprofiler_user_data_t user;
};

struct runtime {
  rocprofiler_tool_configure_result_t* tool = nullptr;
  pid_t process = 0;
  bool is_initializing = false;
  bool is_ending = false;
  std::vector<context> contexts;
  std::mutex loading;
  std::map<std::tuple<std::size_t, std::string, std::uint32_t, std::uint32_t, std::uint32_t>, symbol_data>
      kernels;
  std::uint64_t dispatches = 0;
  std::vector<delivery> waiting;
  std::condition_variable_any changed;
  std::vector<std::thread> deliverers;
  std::mt19937 random{1};

  static runtime& get() {
    static runtime& only = *new runtime;
    return only;
  }
};

void deliver_records() {
  runtime& state = runtime::get();
  std::unique_lock guard{machine::get().lock};
  while (true) {
    state.changed.wait(guard, [&] {
      return state.is_ending || (!state.waiting.empty() && !machine::get().trouble.records_are_held);
    });
    if (state.waiting.empty()) return;
    std::swap(state.waiting[state.random() % state.waiting.size()], state.waiting.back());
    delivery next = std::move(state.waiting.back());
    state.waiting.pop_back();
    guard.unlock();
    next.to.on_records(next.launch, next.records.data(), next.records.size(), next.user,
                       next.to.records_argument);
    std::memset(next.records.data(), 0xFF, next.records.size() * sizeof(record));
    guard.lock();
  }
}

/// The name lasts only as long as the call.
void announce(const std::string& kernel, symbol_data symbol, rocprofiler_callback_phase_t phase) {
  std::unique_lock guard{machine::get().lock};
  const std::vector<context> contexts = runtime::get().contexts;
  guard.unlock();
  for (const context& each : contexts) {
    if (!each.is_active || each.symbols == nullptr) continue;
    const std::string name = kernel + ".kd";
    symbol.kernel_name = name.c_str();
    rocprofiler_user_data_t user{};
    rocprofiler_callback_tracing_record_t news{};
    news.kind = ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT;
    news.phase = phase;
    news.operation = ROCPROFILER_CODE_OBJECT_LOAD;
    each.symbols(news, &user, each.symbols_argument);
    news.operation = ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER;
    news.payload = &symbol;
    each.symbols(news, &user, each.symbols_argument);
  }
}

void finalize() {
  runtime& state = runtime::get();
  // A forked child has the handler and none of the threads.
  if (getpid() == state.process) {
    for (const auto& [key, symbol] : state.kernels)
      announce(std::get<1>(key), symbol, ROCPROFILER_CALLBACK_PHASE_UNLOAD);
    {
      const std::lock_guard guard{machine::get().lock};
      for (context& each : state.contexts) each.is_active = false;
      state.is_ending = true;
    }
    state.changed.notify_all();
    for (std::thread& thread : state.deliverers) thread.join();
  }
  if (state.tool != nullptr) state.tool->finalize(state.tool->tool_data);
}

rocprofiler_agent_v0_t agent_of(const device& gpu, std::size_t index) {
  rocprofiler_agent_v0_t agent{};
  agent.id.handle = first_device_handle + index;
  agent.type = ROCPROFILER_AGENT_TYPE_GPU;
  agent.name = gpu.arch.c_str();
  agent.product_name = "AMD Radeon Graphics";
  agent.device_id = gpu.chip;
  agent.cu_count = gpu.cus;
  agent.num_shader_banks = gpu.shader_engines;
  agent.num_xcc = gpu.xcds;
  agent.max_engine_clk_fcompute = gpu.megahertz;
  agent.simd_per_cu = 4;
  agent.wave_front_size = 64;
  agent.workgroup_max_size = 1024;
  agent.max_waves_per_cu = 32;
  agent.logical_node_type_id = static_cast<std::int32_t>(index);
  agent.logical_node_id = agent.logical_node_type_id + 1;
  return agent;
}

/// Contexts and their services can be made only while the tool initialises.
rocprofiler_status_t set_up(auto change) {
  const std::lock_guard guard{machine::get().lock};
  if (!runtime::get().is_initializing) return ROCPROFILER_STATUS_ERROR_CONFIGURATION_LOCKED;
  change(runtime::get().contexts);
  return ROCPROFILER_STATUS_SUCCESS;
}

}  // namespace

void start(std::vector<device> devices) {
  machine& host = machine::get();
  runtime& state = runtime::get();
  host.devices = std::move(devices);
  host.agents.emplace_back().type = ROCPROFILER_AGENT_TYPE_CPU;
  for (std::size_t i = 0; i < host.devices.size(); ++i) host.agents.push_back(agent_of(host.devices[i], i));
  state.process = getpid();
  // Before the tool is called, so that the statics which it makes are gone when it is finalised.
  std::atexit(finalize);
  const auto configure = &rocprofiler_configure;
#if ROCPROFILER_VERSION_MAJOR >= 1
  rocprofiler_client_id_t id{sizeof(id), nullptr, 1};
#else
  rocprofiler_client_id_t id{nullptr, 1};
#endif
  if (configure != nullptr)
    state.tool = configure(ROCPROFILER_VERSION_MAJOR >= 1 ? 10000 : 600, "fake", 0, &id);
  state.is_initializing = true;
  if (state.tool != nullptr) state.tool->initialize(nullptr, state.tool->tool_data);
  state.is_initializing = false;
  for (int i = 0; i < 3; ++i) state.deliverers.emplace_back(deliver_records);
}

dispatch_data describe(const launch& kernel) {
  runtime& state = runtime::get();
  const std::lock_guard guard{state.loading};
  const auto [entry, is_new] = state.kernels.try_emplace(
      {kernel.device, kernel.kernel, kernel.arch_vgprs, kernel.accum_vgprs, kernel.sgprs});
  symbol_data& symbol = entry->second;
  if (is_new) {
    symbol.kernel_id = state.kernels.size();
    symbol.arch_vgpr_count = kernel.arch_vgprs;
    symbol.accum_vgpr_count = kernel.accum_vgprs;
    symbol.sgpr_count = kernel.sgprs;
    announce(kernel.kernel, symbol, ROCPROFILER_CALLBACK_PHASE_LOAD);
  }
  dispatch_data data{};
  data.dispatch_info.agent_id.handle = first_device_handle + kernel.device;
  data.dispatch_info.kernel_id = symbol.kernel_id;
  data.dispatch_info.dispatch_id = ++state.dispatches;
  data.dispatch_info.grid_size = {kernel.grid / 2, 2, 1};
  data.dispatch_info.workgroup_size = {kernel.workgroup / 2, 1, 2};
  data.dispatch_info.group_segment_size = kernel.lds;
  data.dispatch_info.private_segment_size = kernel.scratch;
  return data;
}

service counting_service() {
  const std::lock_guard guard{machine::get().lock};
  for (const context& each : runtime::get().contexts) {
    if (each.is_active && each.counting.on_dispatch != nullptr) return each.counting;
  }
  return {};
}

bool is_counting() { return counting_service().on_dispatch != nullptr; }

void run(const launch& kernel) {
  delivery next{counting_service(), describe(kernel), {}, {}};
  config_id config{};
  if (next.to.on_dispatch != nullptr)
    next.to.on_dispatch(next.launch, &config, &next.user, next.to.dispatch_argument);
  if (config.handle == 0) return;
  next.records = records_of(kernel, config);
  if (kernel.nanoseconds > 0) {
    // Past what a double holds exactly.
    next.launch.start_timestamp =
        (std::uint64_t{1} << 60U) + 1'000'003 * next.launch.dispatch_info.dispatch_id;
    next.launch.end_timestamp = next.launch.start_timestamp + kernel.nanoseconds;
  }
  runtime& state = runtime::get();
  const std::lock_guard guard{machine::get().lock};
  if (machine::get().trouble.records_are_shuffled)
    std::shuffle(next.records.begin(), next.records.end(), state.random);
  state.waiting.push_back(std::move(next));
  state.changed.notify_one();
}

void suffer(const faults& from_now_on) {
  const std::lock_guard guard{machine::get().lock};
  machine::get().trouble = from_now_on;
  runtime::get().changed.notify_all();
}

}  // namespace fake_sdk

extern "C" {

const char* rocprofiler_get_status_string(rocprofiler_status_t status) {
  return status == ROCPROFILER_STATUS_SUCCESS ? "Success" : "Fake error";
}

rocprofiler_status_t rocprofiler_query_available_agents(
    rocprofiler_agent_version_t version,
    rocprofiler_status_t (*take)(rocprofiler_agent_version_t, const void**, std::size_t, void*),
    std::size_t size, void* data) {
  if (size != sizeof(rocprofiler_agent_v0_t)) return ROCPROFILER_STATUS_ERROR;
  std::vector<const void*> agents;
  agents.reserve(fake_sdk::machine::get().agents.size());
  for (const rocprofiler_agent_v0_t& agent : fake_sdk::machine::get().agents) agents.push_back(&agent);
  return take(version, agents.data(), agents.size(), data);
}

rocprofiler_status_t rocprofiler_create_context(rocprofiler_context_id_t* id) {
  if (id->handle != 0) return ROCPROFILER_STATUS_ERROR_CONTEXT_ID_NOT_ZERO;
  return fake_sdk::set_up([&](auto& contexts) {
    contexts.emplace_back();
    id->handle = contexts.size();
  });
}

rocprofiler_status_t rocprofiler_configure_callback_tracing_service(
    rocprofiler_context_id_t id, rocprofiler_callback_tracing_kind_t /*kind*/,
    const rocprofiler_tracing_operation_t* /*operations*/, std::size_t /*count*/,
    fake_sdk::on_symbol callback, void* data) {
  return fake_sdk::set_up([&](auto& contexts) {
    contexts.at(id.handle - 1).symbols = callback;
    contexts.at(id.handle - 1).symbols_argument = data;
  });
}

rocprofiler_status_t rocprofiler_configure_callback_dispatch_counting_service(
    rocprofiler_context_id_t id, decltype(fake_sdk::service::on_dispatch) on_dispatch,
    void* dispatch_argument, decltype(fake_sdk::service::on_records) on_records, void* records_argument) {
  return fake_sdk::set_up([&](auto& contexts) {
    contexts.at(id.handle - 1).counting = {on_dispatch, dispatch_argument, on_records, records_argument};
  });
}

rocprofiler_status_t rocprofiler_start_context(rocprofiler_context_id_t id) {
  using namespace fake_sdk;
  const std::lock_guard guard{machine::get().lock};
  context& started = runtime::get().contexts.at(id.handle - 1);
  if (started.counting.on_dispatch != nullptr && machine::get().trouble.another_tool_counts)
    return ROCPROFILER_STATUS_ERROR_CONTEXT_CONFLICT;
  started.is_active = true;
  return ROCPROFILER_STATUS_SUCCESS;
}

rocprofiler_status_t rocprofiler_stop_context(rocprofiler_context_id_t id) {
  const std::lock_guard guard{fake_sdk::machine::get().lock};
  fake_sdk::runtime::get().contexts.at(id.handle - 1).is_active = false;
  return ROCPROFILER_STATUS_SUCCESS;
}
}
