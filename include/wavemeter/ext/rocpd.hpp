#pragma once

// rocprofv3's databases, through SQLite. CMake target: wavemeter::sqlite.

#include <wavemeter/read/load.hpp>

namespace wavemeter {

/// Lets `load` read rocpd databases, without writing to them: pass it in `load_options::formats`.
input_format rocpd_format();

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/ext/database/rocpd.ipp>
#endif
