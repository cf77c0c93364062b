#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <vector>

namespace wavemeter::detail {

/// Reads a file with one row per counter into memory: a pass for each process in it.
std::vector<pass_data> read_long_csv(const csv_file& file, const execution& run);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/long_csv.ipp>
#endif
