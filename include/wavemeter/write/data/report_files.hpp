#pragma once

// The formats for programs, in pieces. `spooled` is null, or has the values of the one report's grouped
// tables.

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/write/data/spooled_cells.hpp>

#include <span>

namespace wavemeter::detail {

void stream_csv(std::span<const report> runs, const comparison& compared, const spooled_cells* spooled,
                const text_sink& write);
void stream_wide_csv(std::span<const report> reports, const spooled_cells* spooled, const text_sink& write);
void stream_json(std::span<const report> runs, const comparison& compared, const spooled_cells* spooled,
                 const text_sink& write);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/csv.ipp>
#include <wavemeter/write/data/json.ipp>
#include <wavemeter/write/data/wide_table.ipp>
#endif
