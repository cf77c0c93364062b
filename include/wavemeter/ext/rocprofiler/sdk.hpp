#pragma once

// rocprofiler-sdk's C interface, under one set of names for ROCm 6.4 and 7.x.

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>

#include <rocprofiler-sdk/experimental/counters.h>
#include <rocprofiler-sdk/rocprofiler.h>

// The SDK declares the function that a tool defines, which would forbid `auto*` as its result.
#define rocprofiler_configure wavemeter_unused_declaration
#include <rocprofiler-sdk/registration.h>
#undef rocprofiler_configure

#include <cstddef>
#include <exception>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail::sdk {

#if ROCPROFILER_VERSION_MAJOR >= 1
using config_id = rocprofiler_counter_config_id_t;
using counter_record = rocprofiler_counter_record_t;
inline constexpr auto create_config = rocprofiler_create_counter_config;
#else
using config_id = rocprofiler_profile_config_id_t;
using counter_record = rocprofiler_record_counter_t;
inline constexpr auto create_config = rocprofiler_create_profile_config;
#endif
using dispatch_data = rocprofiler_dispatch_counting_service_data_t;
using symbol_data = rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t;

inline std::string_view text_of(const char* text) { return text != nullptr ? text : ""; }

inline void check(rocprofiler_status_t status, std::string_view doing) {
  if (status == ROCPROFILER_STATUS_SUCCESS) return;
  throw error{concat("rocprofiler-sdk cannot ", doing, ": ", text_of(rocprofiler_get_status_string(status)))};
}

/// What one of the SDK's functions hands to a callback, as `ask(callback, data)` calls it.
template <class Item>
std::vector<Item> listed(std::string_view doing, auto ask, auto copy) {
  struct gathering {
    decltype(copy)* convert;
    std::vector<Item> items{};
  } state{&copy};
  const auto take = [](auto /*of*/, auto* items, std::size_t count, void* data) -> rocprofiler_status_t {
    try {
      auto& into = *static_cast<gathering*>(data);
      for (const auto& item : std::span{items, count}) into.items.push_back((*into.convert)(item));
      return ROCPROFILER_STATUS_SUCCESS;
    } catch (const std::exception&) {
      return ROCPROFILER_STATUS_ERROR;
    }
  };
  check(ask(take, &state), doing);
  return std::move(state.items);
}

inline std::vector<rocprofiler_agent_v0_t> gpu_agents() {
  auto agents = listed<rocprofiler_agent_v0_t>(
      "list the GPUs",
      [](auto take, void* data) {
        return rocprofiler_query_available_agents(ROCPROFILER_AGENT_INFO_VERSION_0, take,
                                                  sizeof(rocprofiler_agent_v0_t), data);
      },
      [](const void* agent) { return *static_cast<const rocprofiler_agent_v0_t*>(agent); });
  std::erase_if(agents, [](const auto& agent) { return agent.type != ROCPROFILER_AGENT_TYPE_GPU; });
  return agents;
}

/// The SDK keeps the text.
inline std::string_view counter_name(rocprofiler_counter_id_t counter) {
  rocprofiler_counter_info_v0_t info{};
  check(rocprofiler_query_counter_info(counter, ROCPROFILER_COUNTER_INFO_VERSION_0, &info), "name a counter");
  return text_of(info.name);
}

using counter_ids = std::map<std::string_view, rocprofiler_counter_id_t>;

inline counter_ids counters_of(rocprofiler_agent_id_t agent) {
  const auto ask = [&](auto take, void* data) {
    return rocprofiler_iterate_agent_supported_counters(agent, take, data);
  };
  counter_ids named;
  for (const auto id :
       listed<rocprofiler_counter_id_t>("list the counters", ask, [](auto each) { return each; }))
    named.emplace(counter_name(id), id);
  return named;
}

struct counter_axis {
  std::string name;
  std::size_t size;
  rocprofiler_counter_dimension_id_t id;
};

// Its successor changed its layout between ROCm 7.0 and 7.1, so this deprecated call is the one that works on
// all.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
inline std::vector<counter_axis> dimensions_of(rocprofiler_counter_id_t counter) {
  return listed<counter_axis>(
      "tell a counter's instances",
      [&](auto take, void* data) { return rocprofiler_iterate_counter_dimensions(counter, take, data); },
      [](const auto& info) {
        return counter_axis{std::string{text_of(info.name)}, info.instance_size, info.id};
      });
}
#pragma GCC diagnostic pop

}  // namespace wavemeter::detail::sdk
