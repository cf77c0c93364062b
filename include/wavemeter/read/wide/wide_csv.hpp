#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/wide/column_keeper.hpp>

#include <vector>

namespace wavemeter::detail {

/// Those of `wide_columns`, where one with text and no number in the first rows is a label.
std::vector<column_info> labelled_columns(const csv_file& file);

/// Reads a file with one row per dispatch, and packs the counters that `keeper` wants. The others stay in the
/// file, and are parsed a block at a time by whoever reads them.
pass_data read_wide_csv(const csv_file& file, column_keeper& keeper, const execution& run);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/wide/wide_csv.ipp>
#endif
