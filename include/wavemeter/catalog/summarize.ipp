#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/report_plan.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/eval/engine.hpp>
#include <wavemeter/eval/recorder_layout.hpp>
#include <wavemeter/eval/summary_data.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace wavemeter {
namespace detail {

inline std::shared_ptr<const recording> panel_recording(const compile_context& data,
                                                        const analyze_options& options) {
  const auto plan = std::make_shared<const report_plan>(data, options);
  return std::make_shared<const recording>(std::shared_ptr<const program>{plan, &plan->code()}, data.schema,
                                           plan);
}

/// Each of the rows' values in `columns`, a row after the other.
inline std::vector<double> read_whole_rows(const column_source& source, std::span<const column_id> columns,
                                           const row_set& rows) {
  const auto reader = source.open(columns);
  std::vector<const double*> block(columns.size());
  std::array<row_index, block_rows> room{};
  std::vector<double> values;
  values.reserve(rows.size() * columns.size());
  for (std::size_t first = 0; first < rows.size(); first += block_rows) {
    const auto indices = std::span{room}.first(std::min(block_rows, rows.size() - first));
    const bool consecutive = rows.copy(first, indices);
    reader->read({.rows = indices, .consecutive = consecutive}, block);
    for (std::size_t row = 0; row < indices.size(); ++row) {
      for (const double* column : block) values.push_back(column[row]);
    }
  }
  return values;
}

inline summary summarize_rows(const std::shared_ptr<const recording>& plan, const selection& dispatches,
                              const execution& how) {
  const table& data = table_of(dispatches.profile());
  const row_groups groups = group_rows(data, rows_of(dispatches), grouping::kernel);
  const scalar_values constants{*plan->code};
  summary_data gathered{plan};
  for (std::size_t i = 0; i < groups.rows.size(); ++i) {
    const row_set& rows = groups.rows[i];
    const std::size_t place = gathered.add_kernel(groups.names[i]);
    kernel_summary& kernel = gathered.kernels[place];
    kernel.first_stage.dispatches = rows.size();
    if (plan->code->stages().empty()) continue;
    kernel.first_stage = summarize_stage(*plan->code, 0, constants, data.source(), rows, how);
    if (plan->shape.kept_width > 0) kernel.rows = read_whole_rows(data.source(), plan->columns, rows);
  }
  return summary{std::move(gathered)};
}

inline compile_context names_in(const selection& dispatches) {
  const table& data = table_of(dispatches.profile());
  return {.columns = &data.columns(), .system = &data.system(), .schema = data.schema()};
}

}  // namespace detail

WAVEMETER_INLINE any_recorder record_formulas(const schema_info& schema,
                                              std::span<const any_formula> formulas,
                                              const recorder_options& options) {
  return detail::make_recorder(schema, formulas, options, &model_of(catalog::builtin()));
}

WAVEMETER_INLINE any_recorder record_panels(const schema_info& schema, const system_info& system,
                                            const analyze_options& options,
                                            std::span<const std::string> collected) {
  detail::recorder_columns columns{schema, collected};
  for (const counter_info& counter : schema.counters) {
    if (counter.instances > 0) columns.add_instances(counter.name, 0, detail::max_channels);
  }
  const detail::column_index index = columns.index();
  auto plan = detail::panel_recording({.columns = &index, .system = &system, .schema = &schema}, options);
  return any_recorder{std::make_shared<const detail::recorder_layout>(
      detail::recorder_layout{std::move(columns), std::move(plan)})};
}

WAVEMETER_INLINE summary summarize(const selection& dispatches, const analyze_options& options) {
  return detail::summarize_rows(detail::panel_recording(detail::names_in(dispatches), options), dispatches,
                                options.run);
}

WAVEMETER_INLINE summary summarize_formulas(std::span<const any_formula> formulas,
                                            const selection& dispatches, const evaluate_options& options) {
  detail::compile_context context = detail::names_in(dispatches);
  context.keys = &detail::model_or_builtin(options.metrics);
  context.per = options.per;
  context.average = options.average;
  return detail::summarize_rows(detail::compile_recording(formulas, context), dispatches, options.run);
}

WAVEMETER_INLINE report to_report(const summary& gathered, grouping by) {
  const detail::summary_data* data = data_of(gathered);
  if (data == nullptr || !data->plan().panels) {
    throw error{"the summary is not of panels: make it with record_panels or summarize", error_kind::usage};
  }
  if (by != grouping::none && by != grouping::kernel) {
    throw error{"a summary tells only kernels apart", error_kind::usage};
  }
  const std::vector<std::string> kernels = gathered.kernels();
  std::vector<report_group> groups;
  if (by == grouping::none) {
    groups.push_back({.dispatches = gathered.dispatches()});
  } else {
    for (const std::string& kernel : kernels) groups.push_back({kernel, gathered.dispatches(kernel)});
  }

  const detail::report_plan& plan = *data->plan().panels;
  report found = plan.blank(groups);
  bool clamped = false;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    detail::outcome values = data->outcome_over(by == grouping::none ? std::span{data->kernels}
                                                                     : data->kernel_named(kernels[group]));
    clamped = clamped || values.clamped_more_than_noise;
    plan.fill(found, group, std::move(values));
  }
  if (clamped) found.warnings.emplace_back(detail::clamp_warning);
  std::erase_if(found.tables, [](const report_table& table) { return !detail::holds_metrics(table.style); });
  found.by = by;
  found.dispatches = gathered.dispatches();
  found.kernels = kernels.size();
  return found;
}

}  // namespace wavemeter
