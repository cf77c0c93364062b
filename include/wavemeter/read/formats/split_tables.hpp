#pragma once

// The tables that rocprof-compute 3.11 writes for one pass of one process, which make sense only together.

#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <optional>

namespace wavemeter::detail {

enum class split_part { counters, dispatch, kernel_symbols, agents };

/// Nothing if the text has no header of that part.
std::optional<csv_file> open_split_part(const input_text& text, split_part part);

/// Joins the counters to their dispatches, and those to their kernels. Without `symbols`, kernels are named
/// by their ids.
file_content read_split_tables(const csv_file& counters, const csv_file& dispatches,
                               const std::optional<csv_file>& symbols);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/split_tables.ipp>
#endif
