#pragma once

// The values of a file with one row per dispatch. A column's id is the number of its field.

#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/packed/packed_table.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace wavemeter::detail {

/// Where a row lies in its file, without the newline.
struct row_extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Parses the file a block at a time, for whoever reads it.
std::shared_ptr<const column_source> source_in_file(csv_file file, std::vector<row_extent> extents);

/// Some of a file's fields, parsed already.
struct kept_fields {
  std::vector<column_id> fields{};
  /// Beside them: whether some cell is not a number, which is an error only for those who ask for its row.
  std::vector<bool> is_faulty{};
  packed_table values{};
};

/// Reads from `kept`. For any other field it goes back to the file, which has so many rows.
std::shared_ptr<const column_source> source_in_memory(csv_file file, std::size_t rows, kept_fields kept);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/wide/wide_source.ipp>
#endif
