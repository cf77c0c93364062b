#pragma once

// What text and Markdown say, and in what order.

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/write/document/document.hpp>
#include <wavemeter/write/table_options.hpp>

#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

class sheet_maker;
class spooled_cells;

void compose(document& out, const report& found, const table_options& options);
void compose(document& out, const comparison& compared, const table_options& options);
void compose(document& out, const advice& advised, const table_options& options);
void compose(document& out, const roofline_model& model, const table_options& options);

/// For a report whose grouped tables have their values in `spooled`. It leaves some of them in the tables.
void compose_spooled(document& out, report& found, const spooled_cells& spooled,
                     const table_options& options);

/// The short form of the advice that a report opens with.
void add_advice_summary(document& out, const advice& advised, const table_options& options);
/// A table of operators or of samples.
void add_annotation_table(document& out, const report_table& table, sheet_maker& cells);
/// What a comparison opens with.
void add_changes(document& out, const comparison& compared, const table_options& options);

text_cell signed_cell(const result& moved, std::string_view suffix, const text_style& style);
text_cell trend_cell(trend verdict);

/// Writes a table's heading, after its panel's if `panel`, the id of the last one written, is another.
void add_table_heading(document& out, const report_table& table, std::string& panel);

/// Each warning after `label`, if the options ask for them.
void add_warnings(document& out, std::span<const std::string> warnings, const table_options& options,
                  std::string_view label = "Warning");

/// What a report leaves out and why. The line about counters comes last.
std::vector<std::string> omissions(const report& found);

/// The whole of a document about `subject`.
std::string composed(const auto& subject, document::markup kind, const text_style& style,
                     const table_options& options) {
  document out{kind, style};
  compose(out, subject, options);
  return out.take();
}

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/document/compose_advice.ipp>
#include <wavemeter/write/document/compose_annotations.ipp>
#include <wavemeter/write/document/compose_changes.ipp>
#include <wavemeter/write/document/compose_comparison.ipp>
#include <wavemeter/write/document/compose_report.ipp>
#endif
