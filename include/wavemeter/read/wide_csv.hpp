#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/read/csv_file.hpp>
#include <wavemeter/read/pass.hpp>

namespace wavemeter::detail {

/// Indexes a file with a row a dispatch. Its counters stay in the file, and are parsed a block at a time
/// by whoever reads them, so memory grows with the rows alone.
pass_data read_wide_csv(const csv_file& file, const execution& run);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/wide_csv.ipp>
#endif
