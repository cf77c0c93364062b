#pragma once

// The part of rocprofiler-sdk's interface that the fake has. FAKE_SDK_MAJOR is 0 for the names of ROCm 6.4.

#include <cstddef>
#include <cstdint>

#ifndef FAKE_SDK_MAJOR
#define FAKE_SDK_MAJOR 1
#endif
#define ROCPROFILER_VERSION_MAJOR FAKE_SDK_MAJOR

#pragma GCC visibility push(default)
extern "C" {

enum rocprofiler_status_t {
  ROCPROFILER_STATUS_SUCCESS,
  ROCPROFILER_STATUS_ERROR,
  ROCPROFILER_STATUS_ERROR_CONTEXT_CONFLICT,
  ROCPROFILER_STATUS_ERROR_CONTEXT_ID_NOT_ZERO,
  ROCPROFILER_STATUS_ERROR_CONFIGURATION_LOCKED,
  ROCPROFILER_STATUS_ERROR_COUNTER_NOT_FOUND,
  ROCPROFILER_STATUS_ERROR_METRIC_NOT_VALID_FOR_AGENT,
  ROCPROFILER_STATUS_ERROR_EXCEEDS_HW_LIMIT,
  ROCPROFILER_STATUS_ERROR_AGENT_ARCH_NOT_SUPPORTED,
};
enum rocprofiler_agent_version_t { ROCPROFILER_AGENT_INFO_VERSION_0 = 1 };
enum rocprofiler_agent_type_t { ROCPROFILER_AGENT_TYPE_CPU = 1, ROCPROFILER_AGENT_TYPE_GPU };
enum rocprofiler_counter_info_version_id_t { ROCPROFILER_COUNTER_INFO_VERSION_0 = 1 };
enum rocprofiler_counter_flag_t { ROCPROFILER_COUNTER_FLAG_NONE, ROCPROFILER_COUNTER_FLAG_APPEND_DEFINITION };
enum rocprofiler_callback_tracing_kind_t { ROCPROFILER_CALLBACK_TRACING_CODE_OBJECT = 1 };
enum rocprofiler_callback_phase_t { ROCPROFILER_CALLBACK_PHASE_LOAD = 1, ROCPROFILER_CALLBACK_PHASE_UNLOAD };
enum rocprofiler_code_object_operation_t {
  ROCPROFILER_CODE_OBJECT_LOAD = 1,
  ROCPROFILER_CODE_OBJECT_DEVICE_KERNEL_SYMBOL_REGISTER,
};

using rocprofiler_counter_instance_id_t = std::uint64_t;
using rocprofiler_counter_dimension_id_t = std::uint64_t;
using rocprofiler_tracing_operation_t = std::int32_t;

struct rocprofiler_agent_id_t {
  std::uint64_t handle;
};
struct rocprofiler_context_id_t {
  std::uint64_t handle;
};
struct rocprofiler_counter_id_t {
  std::uint64_t handle;
};
union rocprofiler_user_data_t {
  std::uint64_t value;
  void* ptr;
};
struct rocprofiler_dim3_t {
  std::uint32_t x, y, z;
};

struct rocprofiler_agent_v0_t {
  rocprofiler_agent_id_t id;
  rocprofiler_agent_type_t type;
  const char* name;
  const char* product_name;
  std::uint16_t device_id;
  std::uint32_t cu_count, num_shader_banks, simd_per_cu, num_xcc, wave_front_size, workgroup_max_size;
  std::uint32_t max_waves_per_cu, max_engine_clk_fcompute, node_id;
  std::int32_t logical_node_id, logical_node_type_id;
};

struct rocprofiler_counter_info_v0_t {
  rocprofiler_counter_id_t id;
  const char* name;
};

struct rocprofiler_kernel_dispatch_info_t {
  rocprofiler_agent_id_t agent_id;
  std::uint64_t kernel_id, dispatch_id;
  std::uint32_t private_segment_size, group_segment_size;
  rocprofiler_dim3_t workgroup_size, grid_size;
};

struct rocprofiler_dispatch_counting_service_data_t {
  std::uint64_t start_timestamp, end_timestamp;
  rocprofiler_kernel_dispatch_info_t dispatch_info;
};

struct rocprofiler_callback_tracing_record_t {
  rocprofiler_callback_tracing_kind_t kind;
  rocprofiler_tracing_operation_t operation;
  rocprofiler_callback_phase_t phase;
  void* payload;
};

struct rocprofiler_callback_tracing_code_object_kernel_symbol_register_data_t {
  std::uint64_t kernel_id;
  const char* kernel_name;
  std::uint32_t sgpr_count, arch_vgpr_count, accum_vgpr_count;
};

#if FAKE_SDK_MAJOR >= 1
#define FAKE_SDK_CONFIG rocprofiler_counter_config_id_t
#define FAKE_SDK_RECORD rocprofiler_counter_record_t
#define FAKE_SDK_DIMENSION rocprofiler_counter_record_dimension_info_t
#define FAKE_SDK_CREATE_CONFIG rocprofiler_create_counter_config
#else
#define FAKE_SDK_CONFIG rocprofiler_profile_config_id_t
#define FAKE_SDK_RECORD rocprofiler_record_counter_t
#define FAKE_SDK_DIMENSION rocprofiler_record_dimension_info_t
#define FAKE_SDK_CREATE_CONFIG rocprofiler_create_profile_config
#endif

struct FAKE_SDK_CONFIG {
  std::uint64_t handle;
};

struct FAKE_SDK_RECORD {
  rocprofiler_counter_instance_id_t id;
  double counter_value;
  std::uint64_t dispatch_id;
  rocprofiler_user_data_t user_data;
  rocprofiler_agent_id_t agent_id;
};

struct FAKE_SDK_DIMENSION {
  const char* name;
  std::size_t instance_size;
  rocprofiler_counter_dimension_id_t id;
};

const char* rocprofiler_get_status_string(rocprofiler_status_t);

rocprofiler_status_t rocprofiler_query_available_agents(rocprofiler_agent_version_t,
                                                        rocprofiler_status_t (*)(rocprofiler_agent_version_t,
                                                                                 const void**, std::size_t,
                                                                                 void*),
                                                        std::size_t, void*);
rocprofiler_status_t rocprofiler_iterate_agent_supported_counters(
    rocprofiler_agent_id_t,
    rocprofiler_status_t (*)(rocprofiler_agent_id_t, rocprofiler_counter_id_t*, std::size_t, void*), void*);
rocprofiler_status_t rocprofiler_iterate_counter_dimensions(
    rocprofiler_counter_id_t,
    rocprofiler_status_t (*)(rocprofiler_counter_id_t, const FAKE_SDK_DIMENSION*, std::size_t, void*), void*);
rocprofiler_status_t rocprofiler_query_counter_info(rocprofiler_counter_id_t,
                                                    rocprofiler_counter_info_version_id_t, void*);
rocprofiler_status_t rocprofiler_query_record_counter_id(rocprofiler_counter_instance_id_t,
                                                         rocprofiler_counter_id_t*);
rocprofiler_status_t rocprofiler_query_record_dimension_position(rocprofiler_counter_instance_id_t,
                                                                 rocprofiler_counter_dimension_id_t,
                                                                 std::size_t*);
rocprofiler_status_t FAKE_SDK_CREATE_CONFIG(rocprofiler_agent_id_t, rocprofiler_counter_id_t*, std::size_t,
                                            FAKE_SDK_CONFIG*);

rocprofiler_status_t rocprofiler_create_context(rocprofiler_context_id_t*);
rocprofiler_status_t rocprofiler_start_context(rocprofiler_context_id_t);
rocprofiler_status_t rocprofiler_stop_context(rocprofiler_context_id_t);
rocprofiler_status_t rocprofiler_configure_callback_tracing_service(
    rocprofiler_context_id_t, rocprofiler_callback_tracing_kind_t, const rocprofiler_tracing_operation_t*,
    std::size_t, void (*)(rocprofiler_callback_tracing_record_t, rocprofiler_user_data_t*, void*), void*);
rocprofiler_status_t rocprofiler_configure_callback_dispatch_counting_service(
    rocprofiler_context_id_t,
    void (*)(rocprofiler_dispatch_counting_service_data_t, FAKE_SDK_CONFIG*, rocprofiler_user_data_t*, void*),
    void*,
    void (*)(rocprofiler_dispatch_counting_service_data_t, FAKE_SDK_RECORD*, std::size_t,
             rocprofiler_user_data_t, void*),
    void*);
}
#pragma GCC visibility pop
