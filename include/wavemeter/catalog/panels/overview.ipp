#pragma once

#include <wavemeter/catalog/panels/overview.hpp>
#include <wavemeter/core/immortal.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/eval/compile/compiler.hpp>

#include <algorithm>
#include <vector>

namespace wavemeter::detail {

WAVEMETER_INLINE result timed(double value) {
  static const auto& untimed = immortal(make_remark(missing_cause::no_value, "no usable timestamps"));
  return result{value, is_missing(value) ? untimed : nullptr};
}

WAVEMETER_INLINE void add_overview_row(report_table& table, std::size_t number, std::string name,
                                       std::string_view unit) {
  table.rows.push_back({.id = concat(table.id, '.', number),
                        .name = std::move(name),
                        .keys = std::vector<std::string>(table.columns.size()),
                        .unit = std::string{unit}});
}

WAVEMETER_INLINE void fill_dispatch_list(report_table& table, const selection& dispatches,
                                         const analyze_options& options) {
  const auto& data = table_of(dispatches.profile());
  const bool has_nodes = data.node_names().size() > 1;
  table.columns = {
      {"Dispatch_ID"}, {"GPU_ID"}, {"Duration", statistic::other, std::string{name_of(options.time)}}};
  if (has_nodes) table.columns.push_back({"Node"});

  std::vector<row_index> rows(options.listed == 0 ? dispatches.size()
                                                  : std::min(options.listed, dispatches.size()));
  if (rows.empty()) return;
  rows_of(dispatches).copy(0, rows);
  std::vector<double> durations(rows.size(), missing_value);
  if (const auto column = data.columns().find("Duration"))
    durations =
        std::move(whole_columns(data.source(), {&*column, 1}, rows_of(dispatches), rows.size()).front());
  auto duration = durations.begin();
  for (const row_index row : rows) {
    add_overview_row(table, table.rows.size(), data.kernel_names()[data.kernel(row).value]);
    table.values.emplace_back(static_cast<double>(data.id(row).value));
    table.values.emplace_back(data.gpu(row).value);
    table.values.push_back(timed(*duration++ / nanoseconds_in(options.time)));
    if (!has_nodes) continue;
    table.values.emplace_back();
    table.rows.back().text = {"", "", "", data.node_names()[data.node(row)]};
  }
}

constexpr std::string_view unit_of_spec(std::string_view field) {
  if (field.ends_with("clk")) return "MHz";
  if (field == "gpu_l1" || field == "gpu_l2") return "KiB";
  return field == "hbm_bw" ? "GB/s" : "";
}

WAVEMETER_INLINE void fill_system_table(report_table& table, const system_info& system) {
  table.columns = {{.title = "Value", .role = column_kind::average}};
  // The fields that every system has keep their numbers, so that an id means the same in every report.
  std::size_t number = 0;
  const auto add_text = [&](const std::string& name, const std::string& text) {
    ++number;
    if (text.empty()) return;
    add_overview_row(table, number - 1, name);
    table.rows.back().text = {text};
    table.values.emplace_back();
  };
  add_text("gpu_model", system.gpu_model);
  add_text("gpu_arch", system.gpu_arch);
  const auto add_numbers = [&](std::span<const spec_field> fields) {
    for (const spec_field& field : fields) {
      const result value = field.member == &system_info::hbm_bw
                               ? hbm_bandwidth(system)
                               : result{(system.*field.member).value_or(missing_value)};
      ++number;
      if (!value) continue;
      add_overview_row(table, number - 1, std::string{field.name}, unit_of_spec(field.name));
      table.values.emplace_back(*value);
    }
  };
  // Fields that came after release 1.0.0 follow the details, whose ids then stay.
  constexpr std::size_t first_fields = 20;
  add_numbers(std::span{spec_fields}.first(first_fields));
  for (const auto& [name, text] : system.details) add_text(name, text);
  add_numbers(std::span{spec_fields}.subspan(first_fields));
}

}  // namespace wavemeter::detail
