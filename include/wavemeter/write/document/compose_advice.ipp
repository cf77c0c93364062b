#pragma once

#include <wavemeter/catalog/rules/ranking.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/document/sheets.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace wavemeter::detail {

inline std::string percent_text(const result& share, unsigned decimals) {
  return share ? grouped_number(*share, decimals) + '%' : "";
}

inline std::string gain_text(const finding& found) {
  return percent_text(result{found.gain.value_or(missing_value)}, 0);
}

/// Registers, waves and bytes read better without decimals.
inline std::string figure_text(double value, std::string_view unit, const text_style& style) {
  return grouped_number(value, value == std::floor(value) && unit != percent_unit ? 0 : style.decimals);
}

inline void add_finding(document& out, const finding& found, const table_options& options) {
  out.indent(2);
  out.heading(
      3, fmt::format("{} ({}){}", found.title, found.rule,
                     found.gain ? fmt::format(": up to {} of the kernel's time", gain_text(found)) : ""));
  out.indent(4);
  const auto title = [&](const char* text) { return out.is_markdown() ? text : ""; };
  sheet metrics{{{title("Metric")}, {title("Avg"), column_fit::right}, {title("Unit")}}, {}};
  if (options.descriptions) metrics.columns.push_back({title("Description"), column_fit::wrap});
  for (const evidence& metric : found.metrics) {
    metrics.rows.push_back(
        {metric.key, figure_text(metric.value, metric.unit, out.style()), {metric.unit, tone::faint}});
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

inline void add_advice_table(document& out, const advice_table& table) {
  sheet cells{{{table.title, column_fit::wrap}}, {}};
  for (const std::string& column : table.columns) cells.columns.push_back({column, column_fit::right});
  cells.columns.emplace_back();
  for (const advice_row& row : table.rows) {
    std::vector<text_cell>& line = cells.rows.emplace_back(1, row.name);
    for (const result& value : row.values)
      line.emplace_back(value ? figure_text(*value, row.unit, out.style()) : "");
    if (row.values.size() == 1 && row.unit == percent_unit) {
      line.emplace_back(percent_bar(*row.values.front(), 20), tone::accent);
    } else {
      line.emplace_back(row.values.size() > 1 && !row.values[1] ? "" : row.unit, tone::faint);
    }
  }
  out.indent(2);
  out.table(cells);
  out.indent(0);
}

inline void add_ranking(document& out, const advice& advised, const table_options& options) {
  sheet list{{{"#", column_fit::right},
              {"Kernel", column_fit::wrap},
              {"Finding"},
              {"Of the kernel", column_fit::right},
              {"Of the profile", column_fit::right}},
             {}};
  for (const ranked_finding& each : ranked_findings(advised)) {
    list.rows.push_back(
        {{concat(each.kernel->id.value), tone::faint},
         each.kernel->name,
         {each.found->title, each.found->kind == finding_kind::doubt ? tone::caution : tone::plain},
         gain_text(*each.found),
         percent_text(each.profile_gain(), 1)});
  }
  if (list.rows.size() < 2) return;
  sheet_maker{out.style(), options}.fit_kernel_names(list, 1);
  out.heading(2, "What to try first");
  out.table(list);
  out.prose("A gain is the most time that the fix could save. Gains do not add up.", tone::faint);
}

inline void add_kernel(document& out, const kernel_advice& kernel, const table_options& options) {
  const std::string name = sheet_maker{out.style(), options}.kernel_name(kernel.name, out.style().width - 14);
  out.heading(2, fmt::format("#{} {}", kernel.id.value, name));
  if (options.kernel_detail && display_width(name) + 14 > out.style().width) out.prose(name, tone::faint);
  std::string weight = counted(kernel.dispatches, "dispatch", "dispatches");
  if (kernel.time_share)
    weight += fmt::format(", {} of the profile's time", percent_text(kernel.time_share, 1));
  out.prose(weight, tone::faint);

  const auto is_doubt = [](const finding& found) { return found.kind == finding_kind::doubt; };
  for (const finding& found : kernel.findings) {
    if (is_doubt(found)) add_finding(out, found, options);
  }
  if (kernel.bound) {
    add_finding(out, *kernel.bound, options);
  } else {
    out.indent(2);
    out.heading(3, "The bound is unknown");
    out.indent(4);
    out.prose(kernel.why_unknown);
    out.indent(0);
  }
  for (const finding& found : kernel.findings) {
    if (!is_doubt(found)) add_finding(out, found, options);
  }
  for (const advice_table& table : kernel.tables) add_advice_table(out, table);
}

WAVEMETER_INLINE void compose(document& out, const advice& advised, const table_options& options) {
  out.heading(1, advised.run.empty() ? "Advice" : "Advice for " + advised.run);
  add_warnings(out, advised.warnings, options);
  if (advised.kernels.size() < advised.selected_kernels) {
    out.prose(fmt::format("The hottest {} of {} kernels; --max-stat-num takes more.", advised.kernels.size(),
                          advised.selected_kernels));
  }
  add_ranking(out, advised, options);
  for (const kernel_advice& kernel : advised.kernels) add_kernel(out, kernel, options);
  if (advised.unchecked_rules.empty()) return;
  out.prose(fmt::format("{} counters or system information that this profile lacks{}.",
                        counted(advised.unchecked_rules.size(), "rule needs", "rules need"),
                        advised.plan_command.empty()
                            ? ""
                            : fmt::format("; `{}` shows how to collect the counters", advised.plan_command)),
            tone::caution);
}

WAVEMETER_INLINE void add_advice_summary(document& out, const advice& advised, const table_options& options) {
  sheet list{{{"#", column_fit::right},
              {"Kernel", column_fit::wrap},
              {"Time", column_fit::right},
              {"Bound"},
              {"First finding"},
              {"Gain", column_fit::right}},
             {}};
  bool says_something = false;
  for (const kernel_advice& kernel : advised.kernels) {
    const finding first = kernel.findings.empty() ? finding{} : kernel.findings.front();
    list.rows.push_back({{concat(kernel.id.value), tone::faint},
                         kernel.name,
                         percent_text(kernel.time_share, 1),
                         std::string{bound_word(kernel)},
                         {first.title, first.kind == finding_kind::doubt ? tone::caution : tone::plain},
                         gain_text(first)});
    says_something = says_something || kernel.bound || !kernel.findings.empty();
  }
  if (!says_something && advised.plan_command.empty()) return;
  out.heading(2, "Advice");
  if (!says_something) {
    return out.prose(
        fmt::format("What bounds the kernels is unknown; `{}` shows how to collect what would tell.",
                    advised.plan_command));
  }
  sheet_maker{out.style(), options}.fit_kernel_names(list, 1);
  out.table(list);
  out.prose(
      "A gain is the most of the kernel's time that the fix could save. `wavemeter advise` has the evidence.",
      tone::faint);
}

}  // namespace wavemeter::detail
