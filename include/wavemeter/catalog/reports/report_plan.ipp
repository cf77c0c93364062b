#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/kernels/measured_device.hpp>
#include <wavemeter/catalog/panels/overview.hpp>
#include <wavemeter/catalog/panels/panel_plan.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/eval/run/engine.hpp>
#include <wavemeter/eval/run/run_warnings.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace wavemeter::detail {

inline report_outline no_panels(const compile_context& names) {
  return {.blank = {.system = *names.system, .per = names.per, .average = names.average}};
}

WAVEMETER_INLINE report_plan::report_plan(const compile_context& names, const catalog_model& model,
                                          const analyze_options& options, const report_contents& contents)
    : options_{&options},
      contents_{contents},
      kernels_{options.listed, options.time, options.roofline_types} {
  program_builder code{names};
  listed_.other_blocks = options.blocks;
  if (contents.counters)
    listed_ = choose_counters(model, *names.columns, options.blocks, contents.unlisted_counters);
  if (contents.panels)
    outline_ = listed_.other_blocks ? plan_panels(code, model, *listed_.other_blocks, options.time)
                                    : no_panels(names);
  if (!listed_.rows.empty()) counters_.emplace(code, listed_, outline_.blank);
  const auto shows = [&](table_style style) {
    return contents.overview && std::ranges::count(outline_.blank.tables, style, &report_table::style) != 0;
  };

  cell_outputs_ = code.output_count();

  // The roofline and the rules count per kernel, whatever the panels do.
  code.normalize(normalization::per_kernel);
  const per_kernel_outputs by_kernel{code, contents.in_summary};
  if (contents.roofline || shows(table_style::roofline))
    kernels_.roofline.emplace(by_kernel, model, options.roofline_types);
  if (contents.advised_kernels) kernels_.rules.emplace(by_kernel, model);
  if (kernels_.roofline || kernels_.rules || shows(table_style::top_kernels))
    kernels_.list.emplace(by_kernel, shows(table_style::top_kernels));
  code.add_doubts();
  program_ = std::move(code).finish();
}

inline std::vector<report_group> named_groups(const table& data, row_groups& groups, grouping by) {
  std::vector<report_group> named;
  named.reserve(groups.rows.size());
  for (std::size_t i = 0; i < groups.rows.size(); ++i) {
    named.push_back({std::move(groups.names[i]), groups.rows[i].size()});
    if (by == grouping::kernel) named.back().kernel = data.kernel(groups.rows[i].front());
  }
  return named;
}

inline std::size_t count_kernels(const table& data, const row_set& rows) {
  std::vector<bool> launched(data.kernel_names().size());
  rows.for_each([&](row_index row) { launched[data.kernel(row).value] = true; });
  return static_cast<std::size_t>(std::count(launched.begin(), launched.end(), true));
}

WAVEMETER_INLINE void report_plan::fill_overview(report& into, const selection& dispatches,
                                                 std::span<const ranked_kernel> kernels) {
  for (report_table& table : into.tables) {
    kernels_.fill(table, into, kernels);
    if (table.style == table_style::dispatch_list) fill_dispatch_list(table, dispatches, *options_);
    if (table.style == table_style::system) fill_system_table(table, into.system);
  }
}

WAVEMETER_INLINE report_findings report_plan::run(const selection& dispatches) && {
  const table& data = table_of(dispatches.profile());
  row_groups groups = group_rows(data, rows_of(dispatches), options_->by);
  report_findings found{outline_.take_blank(named_groups(data, groups, options_->by))};
  report& out = found.tables;
  out.run = data.name();
  out.by = options_->by;
  out.dispatches = dispatches.size();
  out.kernels = count_kernels(data, rows_of(dispatches));
  if (counters_) counters_->make_room(out.groups.size());

  run_warnings warnings{code()};
  std::vector<kernel_outcome> by_kernel =
      run_groups(code(), data, groups.rows, options_->run, [&](std::size_t group, outcome of_group) {
        warnings.add(of_group);
        outline_.fill(out, group, of_group.values);
        if (counters_) counters_->fill(group, of_group.values);
      });
  out.warnings.insert(out.warnings.begin(), data.warnings().begin(), data.warnings().end());
  warnings.append_to(out.warnings);
  if (counters_) std::move(*counters_).move_into(out);

  std::vector<ranked_kernel> kernels;
  if (kernels_.list) kernels = kernels_.list->rank(std::move(by_kernel), data.kernel_names());
  if (kernels_.roofline) {
    out.roofline = std::move(*kernels_.roofline)
                       .place(kernels, measured_device(dispatches, out.warnings), kernels_.roofline_types);
  }
  if (kernels_.rules) {
    found.advised = kernels_.rules->apply(kernels, *contents_.advised_kernels, out.warnings);
    found.advised.run = out.run;
  }
  if (contents_.overview) {
    fill_overview(out, dispatches, kernels);
  } else {
    std::erase_if(out.tables, [](const report_table& table) { return !table.grouped; });
  }
  return found;
}

WAVEMETER_INLINE report_findings run_report(const selection& dispatches, const analyze_options& options,
                                            report_contents contents) {
  const catalog_model& model = model_or_builtin(options.metrics);
  report_plan plan{names_in(table_of(dispatches.profile()), model, options), model, options, contents};
  const counter_choice listed = plan.listed_counters();
  try {
    return std::move(plan).run(dispatches);
  } catch (const error&) {
    // The column may be one that somebody added, such as comments, and that no metric needs.
    const auto unreadable = unreadable_counters(listed, dispatches);
    if (unreadable.empty()) throw;
    for (const auto& [column, warning] : unreadable) contents.unlisted_counters.push_back(column);
    report_findings found = run_report(dispatches, options, contents);
    for (const auto& [column, warning] : unreadable) found.tables.warnings.push_back(warning);
    return found;
  }
}

}  // namespace wavemeter::detail
