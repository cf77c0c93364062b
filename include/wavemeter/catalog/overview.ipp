#pragma once

#include <wavemeter/catalog/overview.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/quantiles.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace wavemeter::detail {

inline result timed(double value) {
  static const shared_remark untimed = make_remark(missing_cause::no_value, "no usable timestamps");
  return result{value, is_missing(value) ? untimed : nullptr};
}

inline void add_overview_row(report_table& table, std::size_t number, std::string name,
                             std::string_view unit = {}) {
  table.rows.push_back({.id = concat(table.id, '.', number),
                        .name = std::move(name),
                        .keys = std::vector<std::string>(table.columns.size()),
                        .unit = std::string{unit}});
}

struct kernel_times {
  std::size_t kernel = 0;
  std::size_t launches = 0;
  double total = 0;
  std::vector<double> durations{};
};

/// The kernels that were launched, hottest first.
inline std::vector<kernel_times> times_by_kernel(const selection& dispatches) {
  const table& data = table_of(dispatches.profile());
  const std::span<const double> durations = data.durations();
  std::vector<kernel_times> kernels(data.kernel_names().size());
  rows_of(dispatches).for_each([&](row_index row) {
    kernel_times& times = kernels[data.kernel(row).value];
    times.kernel = data.kernel(row).value;
    ++times.launches;
    if (durations.empty() || is_missing(durations[row])) return;
    times.total += durations[row];
    times.durations.push_back(durations[row]);
  });
  std::erase_if(kernels, [](const kernel_times& times) { return times.launches == 0; });
  sort_stably(kernels, [](const auto& a, const auto& b) { return a.total > b.total; });
  return kernels;
}

WAVEMETER_INLINE void fill_top_kernels(report_table& table, const selection& dispatches,
                                       const analyze_options& options) {
  const std::string unit{name_of(options.time)};
  table.columns = {{"Count"},
                   {"Sum", statistic::sum, unit},
                   {"Mean", statistic::avg, unit},
                   {"Median", statistic::median, unit},
                   {"Pct", statistic::other, "%"}};
  std::vector<kernel_times> kernels = times_by_kernel(dispatches);
  double all_time = 0;
  for (const kernel_times& times : kernels) all_time += times.total;
  if (options.listed != 0 && kernels.size() > options.listed) kernels.resize(options.listed);

  const double scale = nanoseconds_in(options.time);
  for (kernel_times& times : kernels) {
    add_overview_row(table, times.kernel, dispatches.profile().kernel_names()[times.kernel]);
    place_quantiles(times.durations, std::array{0.5});
    const double total = times.durations.empty() ? missing_value : times.total;
    for (const double value : {static_cast<double>(times.launches), total / scale,
                               total / static_cast<double>(times.durations.size()) / scale,
                               placed_quantile(times.durations, 0.5) / scale, 100 * total / all_time}) {
      table.values.push_back(timed(value));
    }
  }
}

WAVEMETER_INLINE void fill_dispatch_list(report_table& table, const selection& dispatches,
                                         const analyze_options& options) {
  const auto& data = table_of(dispatches.profile());
  const bool has_nodes = data.node_names().size() > 1;
  table.columns = {
      {"Dispatch_ID"}, {"GPU_ID"}, {"Duration", statistic::other, std::string{name_of(options.time)}}};
  if (has_nodes) table.columns.push_back({"Node"});

  const std::span<const double> durations = data.durations();
  std::vector<row_index> rows(options.listed == 0 ? dispatches.size()
                                                  : std::min(options.listed, dispatches.size()));
  if (!rows.empty()) rows_of(dispatches).copy(0, rows);
  for (const row_index row : rows) {
    add_overview_row(table, table.rows.size(), data.kernel_names()[data.kernel(row).value]);
    table.values.emplace_back(static_cast<double>(data.id(row).value));
    table.values.emplace_back(data.gpu(row).value);
    table.values.push_back(
        timed(durations.empty() ? missing_value : durations[row] / nanoseconds_in(options.time)));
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
  table.columns = {{"Value"}};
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
  for (const spec_field& field : spec_fields) {
    const auto value = field.name == "hbm_bw" ? hbm_bandwidth(system) : system.*field.member;
    ++number;
    if (!value) continue;
    add_overview_row(table, number - 1, std::string{field.name}, unit_of_spec(field.name));
    table.values.emplace_back(*value);
  }
  for (const auto& [name, text] : system.details) add_text(name, text);
}

}  // namespace wavemeter::detail
