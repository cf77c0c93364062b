#pragma once

// Gzipped counter files, through zlib. CMake target: wavemeter::gzip.

#include <wavemeter/read/load.hpp>

namespace wavemeter {

/// Lets `load` read gzipped CSV files: pass it in `load_options::formats`.
input_format gzip_format();

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/ext/formats/gzip.ipp>
#endif
