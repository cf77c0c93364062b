#pragma once

// The formats for programs, in pieces. `spooled` is null, or has the values of the one report's grouped
// tables.

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/write/data/json_writer.hpp>
#include <wavemeter/write/data/spooled_cells.hpp>

#include <span>

namespace wavemeter::detail {

void stream_csv(std::span<const report> runs, const comparison& compared, const spooled_cells* spooled,
                const text_sink& write, unsigned threads = 1);
void stream_wide_csv(std::span<const report> reports, const spooled_cells* spooled, const text_sink& write,
                     unsigned threads = 1);
void stream_json(std::span<const report> runs, const comparison& compared, const spooled_cells* spooled,
                 const text_sink& write);

/// The members that every JSON file starts with.
void write_header(json_writer& json, std::string_view format);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/csv_rows.ipp>
#include <wavemeter/write/data/report_json.ipp>
#include <wavemeter/write/data/wide_table.ipp>
#endif
