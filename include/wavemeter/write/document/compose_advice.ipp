#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/document/sheets.hpp>

#include <utility>
#include <vector>

namespace wavemeter::detail {

inline void add_finding(document& out, const finding& found, const table_options& options) {
  out.indent(2);
  out.heading(3, fmt::format("{} ({})", found.title, found.rule));
  out.indent(4);
  const auto title = [&](const char* text) { return out.is_markdown() ? text : ""; };
  sheet metrics{{{title("Metric")}, {title("Avg"), column_fit::right}, {title("Unit")}}, {}};
  if (options.descriptions) metrics.columns.push_back({title("Description"), column_fit::wrap});
  for (const evidence& metric : found.metrics) {
    metrics.rows.push_back(
        {metric.key, grouped_number(metric.value, out.style().decimals), {metric.unit, tone::faint}});
    if (options.descriptions) metrics.rows.back().emplace_back(metric.description);
  }
  if (!found.remedy.empty()) out.prose(found.remedy);
  out.table(metrics);
  std::vector<std::pair<std::string_view, std::string_view>> notes;
  notes.reserve(found.metrics.size());
  for (const evidence& metric : found.metrics) notes.emplace_back(metric.key, metric.note);
  for (const std::string& line : note_lines(notes)) out.prose(line, tone::faint);
  out.indent(0);
}

WAVEMETER_INLINE void compose(document& out, const advice& advised, const table_options& options) {
  const sheet_maker names{out.style(), options};
  out.heading(1, advised.run.empty() ? "Advice" : "Advice for " + advised.run);
  add_warnings(out, advised.warnings, options);
  if (advised.kernels.size() < advised.selected_kernels) {
    out.prose(fmt::format("The hottest {} of {} kernels; --max-stat-num takes more.", advised.kernels.size(),
                          advised.selected_kernels));
  }
  for (const kernel_advice& kernel : advised.kernels) {
    const std::string name = names.kernel_name(kernel.name, out.style().width - 14);
    out.heading(2, fmt::format("#{} {}", kernel.id.value, name));
    if (options.kernel_detail && display_width(name) + 14 > out.style().width) out.prose(name, tone::faint);
    std::string weight = counted(kernel.dispatches, "dispatch", "dispatches");
    if (kernel.time_share) weight += fmt::format(", {}% of the time", grouped_number(*kernel.time_share, 1));
    out.prose(weight, tone::faint);
    if (kernel.bound) add_finding(out, *kernel.bound, options);
    for (const finding& found : kernel.findings) add_finding(out, found, options);
    if (kernel.bound) continue;
    out.indent(2);
    out.prose("The profile does not tell what bounds this kernel.");
    out.indent(0);
  }
  if (advised.unchecked_rules.empty()) return;
  out.prose(fmt::format("{} counters or system information that this profile lacks; "
                        "`wavemeter profile -b advice` collects the counters.",
                        counted(advised.unchecked_rules.size(), "rule needs", "rules need")),
            tone::caution);
}

}  // namespace wavemeter::detail
