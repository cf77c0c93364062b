#pragma once

// Several counts at once, with vector instructions.

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/read/csv/csv_row.hpp>

#include <array>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Rows that are parsed together: a field of each fills a cache line of its column.
using row_tile = std::array<csv_row, 8>;

/// Does what `quick_count` does to the i-th of `fields` in every row, into column i of `out` from `first` on.
/// Returns in `declined` the columns in which it is not a count of up to 16 bytes everywhere: all, on a CPU
/// without AVX2.
void quick_counts(const row_tile& rows, std::span<const column_id> fields, block_buffer& out,
                  std::size_t first, std::vector<column_id>& declined);

/// The same for one row, whose values go to `out` in the order of `fields`. It may decline counts beside
/// other fields. Returns how many places it wrote to `declined`, which has room for all.
std::size_t quick_counts(const csv_row& row, std::span<const column_id> fields, double* out,
                         column_id* declined, instruction_set with = best_instruction_set());

using eight_fields = std::array<column_id, 8>;

/// The same for fields that are of use only together. It may decline a count of over 16 bytes.
bool all_counts(const csv_row& row, const eight_fields& fields, std::span<double, 8> out,
                instruction_set with = best_instruction_set());

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/csv/count_tile.ipp>
#endif
