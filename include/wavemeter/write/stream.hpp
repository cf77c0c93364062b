#pragma once

// Reports of any size, handed to a sink as they are written.

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/write/table_options.hpp>
#include <wavemeter/write/text_style.hpp>

#include <functional>

namespace wavemeter {

/// Those of `to_text`, `to_markdown`, `to_csv`, `write_wide_csv` and `to_json`.
enum class report_format { text, markdown, csv, wide_csv, json };

/// How a report is written.
struct write_options {
  report_format format = report_format::text;
  /// For text and Markdown.
  text_style style{};
  table_options tables{};
};

/// Hands the text to `write` in pieces.
void write_report(const report& found, const text_sink& write, const write_options& how = {});
void write_report(const comparison& compared, const text_sink& write, const write_options& how = {});

/// `analyze`, then `write_report`. Past 4 million values, as by dispatch, they wait in a temporary file and
/// not in memory. Before anything is written, `inspect` is shown the report, whose grouped tables may then be
/// without values. The options' workers write the CSV formats too, and call `write` one at a time.
void write_analysis(const selection& dispatches, const analyze_options& options, const text_sink& write,
                    const write_options& how = {}, const std::function<void(const report&)>& inspect = {});

namespace detail {

class spooled_cells;

/// `write_analysis` with this store.
void write_through(spooled_cells& store, const selection& dispatches, const analyze_options& options,
                   const text_sink& write, const write_options& how,
                   const std::function<void(const report&)>& inspect);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/stream.ipp>
#endif
