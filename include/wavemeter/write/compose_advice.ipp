#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/compose.hpp>
#include <wavemeter/write/sheets.hpp>

namespace wavemeter::detail {

inline void add_finding(document& out, const finding& found, const table_options& options) {
  out.indent(2);
  out.heading(3, concat(found.title, " (", found.rule, ')'));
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
  out.indent(0);
}

WAVEMETER_INLINE void compose(document& out, const advice& advised, const table_options& options) {
  const sheet_maker names{out.style(), options};
  out.heading(1, "Advice for " + advised.run);
  if (advised.kernels.size() < advised.selected_kernels) {
    out.prose(concat("The hottest ", advised.kernels.size(), " of ", advised.selected_kernels,
                     " kernels; --max-stat-num takes more."));
  }
  for (const kernel_advice& kernel : advised.kernels) {
    const std::string name = names.kernel_name(kernel.name, out.style().width - 14);
    out.heading(2, concat('#', kernel.id.value, ' ', name));
    if (options.kernel_detail && display_width(name) + 14 > out.style().width) out.prose(name, tone::faint);
    out.prose(
        concat(counted(kernel.dispatches, "dispatch", "dispatches"),
               kernel.time_share ? concat(", ", grouped_number(*kernel.time_share, 1), "% of the time") : ""),
        tone::faint);
    if (kernel.bound) add_finding(out, *kernel.bound, options);
    for (const finding& found : kernel.findings) add_finding(out, found, options);
    if (kernel.bound) continue;
    out.indent(2);
    out.prose("The profile does not tell what bounds this kernel.");
    out.indent(0);
  }
  if (advised.unchecked_rules.empty()) return;
  out.prose(concat(counted(advised.unchecked_rules.size(), "rule needs", "rules need"),
                   " counters or system information that this profile lacks; `wavemeter plan` shows how to "
                   "collect counters."),
            tone::caution);
}

}  // namespace wavemeter::detail
