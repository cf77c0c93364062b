#pragma once

// rocprofv3's JSON output, through simdjson. CMake target: wavemeter::simdjson.

#include <wavemeter/read/load.hpp>

namespace wavemeter {

/// Lets `load` read `*_results.json`, with its counters and samples: pass it in `load_options::formats`.
input_format rocprofv3_json_format();

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/ext/formats/simdjson.ipp>
#endif
