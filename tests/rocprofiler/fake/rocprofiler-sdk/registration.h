#pragma once

#include <rocprofiler-sdk/rocprofiler.h>

extern "C" {

struct rocprofiler_client_id_t {
#if ROCPROFILER_VERSION_MAJOR >= 1
  std::size_t size;
#endif
  const char* name;
  const std::uint32_t handle;
};

using rocprofiler_client_finalize_t = void (*)(rocprofiler_client_id_t);

struct rocprofiler_tool_configure_result_t {
  std::size_t size;
  int (*initialize)(rocprofiler_client_finalize_t, void*);
  void (*finalize)(void*);
  void* tool_data;
};

__attribute__((visibility("default"))) rocprofiler_tool_configure_result_t* rocprofiler_configure(
    std::uint32_t, const char*, std::uint32_t, rocprofiler_client_id_t*);
}
