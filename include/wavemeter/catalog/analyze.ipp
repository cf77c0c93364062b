#pragma once

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/counter_table.hpp>
#include <wavemeter/catalog/overview.hpp>
#include <wavemeter/catalog/report_plan.hpp>
#include <wavemeter/catalog/roofline.hpp>
#include <wavemeter/eval/engine.hpp>

#include <algorithm>
#include <atomic>
#include <utility>

namespace wavemeter {
namespace detail {

inline std::size_t count_kernels(const table& data, const row_set& rows) {
  std::vector<bool> launched(data.kernel_names().size());
  rows.for_each([&](row_index row) { launched[data.kernel(row).value] = true; });
  return static_cast<std::size_t>(std::count(launched.begin(), launched.end(), true));
}

}  // namespace detail

WAVEMETER_INLINE report analyze(const selection& dispatches, const analyze_options& options) {
  const detail::table& data = table_of(dispatches.profile());
  detail::report_plan plan{{.columns = &data.columns(), .system = &data.system(), .schema = data.schema()},
                           options};

  detail::row_groups groups = detail::group_rows(data, rows_of(dispatches), options.by);
  std::vector<report_group> named;
  named.reserve(groups.rows.size());
  for (std::size_t i = 0; i < groups.rows.size(); ++i) {
    named.push_back({std::move(groups.names[i]), groups.rows[i].size()});
    if (options.by != grouping::kernel) continue;
    detail::row_index first = 0;
    groups.rows[i].copy(0, {&first, 1});
    named.back().kernel = data.kernel(first);
  }

  report out = plan.take_blank(std::move(named));
  out.run = data.name();
  out.dispatches = dispatches.size();
  out.kernels = detail::count_kernels(data, rows_of(dispatches));

  std::atomic<bool> clamped{false};
  detail::run_groups(plan.code(), data.source(), groups.rows, options.run,
                     [&](std::size_t group, detail::outcome values) {
                       if (values.clamped_more_than_noise) clamped = true;
                       plan.fill(out, group, std::move(values));
                     });
  if (clamped) out.warnings.emplace_back(detail::clamp_warning);

  for (report_table& table : out.tables) {
    if (table.style == table_style::top_kernels) detail::fill_top_kernels(table, dispatches, options);
    if (table.style == table_style::dispatch_list) detail::fill_dispatch_list(table, dispatches, options);
    if (table.style == table_style::system) detail::fill_system_table(table, data.system());
  }
  if (options.blocks.empty()) detail::add_counter_table(out, data, groups.rows, options.run);
  detail::add_roofline(out, dispatches,
                       {options.roofline_types, options.average, options.metrics, options.run});
  return out;
}

}  // namespace wavemeter
