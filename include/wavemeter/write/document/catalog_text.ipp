#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/catalog_text.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/text_table.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter {
namespace detail {

/// A row a term; only the first carries the label.
WAVEMETER_INLINE void add_terms(text_table& table, std::string label, std::span<const explained_term> terms,
                                const text_style& style) {
  for (const explained_term& term : terms) {
    std::vector<text_cell> cells{
        {std::exchange(label, {}), tone::faint},
        term.formula.empty() ? term.name : fmt::format("{} = {}", term.name, term.formula)};
    if (term.value) {
      const result& value = *term.value;
      cells.emplace_back(value ? grouped_number(*value, style.decimals) : "n/a");
      cells.emplace_back(std::string{value ? value.note() : value.why()}, tone::caution);
    }
    table.add_row(std::move(cells));
  }
}

WAVEMETER_INLINE std::string explanation_text(const explanation& one, const text_style& style) {
  std::string text = painted(terminal_safe(one.metric.name), tone::strong, style);
  if (!one.unit.empty()) text += fmt::format(" [{}]", terminal_safe(one.unit));
  if (!one.archs.empty()) text += fmt::format(" on {}", terminal_safe(join(one.archs, ", ")));
  text += '\n';
  if (!one.description.empty()) text += paragraph(one.description, style.width);
  if (!one.rows.empty()) text += paragraph(fmt::format("Shown in {}.", join(one.rows, "; ")), style.width);
  text += '\n';

  text_table table{{{}, {"", column_fit::wrap}, {"", column_fit::right}, {"", column_fit::wrap}}};
  explained_term metric = one.metric;
  if (metric.formula.empty() && !metric.value) metric.name += ": not on this arch";
  add_terms(table, "Formula", {&metric, 1}, style);
  if (one.peak) add_terms(table, "", {&*one.peak, 1}, style);
  add_terms(table, "Where", one.steps, style);
  add_terms(table, "Counters", one.counters, style);
  add_terms(table, "Fields", one.fields, style);
  return text + table.render(style);
}

WAVEMETER_INLINE std::vector<text_cell> listing_cells(const listed_metric& entry, bool descriptions) {
  const auto depth = std::count(entry.id.begin(), entry.id.end(), '.');
  const tone of_row = entry.available ? tone::plain : tone::faint;
  const tone look = depth == 0 ? tone::strong : depth == 1 ? tone::accent : of_row;
  std::vector<text_cell> cells{{entry.id, look},
                               {entry.name, look},
                               {entry.key, look},
                               {entry.available ? entry.unit : "not on this arch", look}};
  if (descriptions) cells.emplace_back(entry.description, look);
  return cells;
}

}  // namespace detail

WAVEMETER_INLINE std::string to_text(std::span<const explanation> explanations, const text_style& style) {
  std::string text;
  for (const explanation& one : explanations) {
    if (!text.empty()) text += '\n';
    text += detail::explanation_text(one, style);
  }
  return text;
}

WAVEMETER_INLINE std::string to_text(std::span<const listed_metric> metrics, const text_style& style,
                                     bool descriptions) {
  std::vector<text_column> columns{{"Id"}, {"Metric", column_fit::wrap}, {"Key"}, {"Unit", column_fit::wrap}};
  if (descriptions) columns.push_back({"Description", column_fit::wrap});
  text_table table{std::move(columns)};
  for (const listed_metric& entry : metrics) {
    if (!table.empty() && entry.id.find('.') == std::string::npos) table.add_row({});
    table.add_row(detail::listing_cells(entry, descriptions));
  }
  return table.render(style);
}

WAVEMETER_INLINE std::string to_csv(std::span<const listed_metric> metrics) {
  std::string text = "metric_id,key,metric,unit,available,description,better\n";
  for (const listed_metric& entry : metrics) {
    text += fmt::format("{},{},{},{},{},{},{}\n", entry.id, entry.key, csv_field(entry.name),
                        csv_field(entry.unit), entry.available, csv_field(entry.description),
                        entry.better == direction::neither ? "" : detail::name_of_direction(entry.better));
  }
  return text;
}

}  // namespace wavemeter
