#pragma once

#include <rocprofiler-sdk/rocprofiler.h>

extern "C" __attribute__((visibility("default"))) rocprofiler_status_t
rocprofiler_load_counter_definition(const char*, std::size_t, rocprofiler_counter_flag_t);
