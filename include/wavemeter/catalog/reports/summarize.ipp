#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/kernels/measured_device.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/catalog/panels/panel_plan.hpp>
#include <wavemeter/catalog/reports/summary_reader.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/data/read_blocks.hpp>
#include <wavemeter/eval/run/engine.hpp>
#include <wavemeter/eval/summary/recorder_layout.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter {
namespace detail {

WAVEMETER_INLINE std::shared_ptr<const recording> panel_recording(const compile_context& names,
                                                                  const analyze_options& options) {
  const catalog& metrics = options.metrics != nullptr ? *options.metrics : catalog::builtin();
  const auto again = [metrics, blocks = options.blocks, time = options.time](const compile_context& then) {
    catalog_model released = *static_cast<const catalog_model*>(then.keys);
    if (model_of(metrics).has_foreign_panels) {
      released.panels = model_of(metrics).panels;
      released.place_other_metrics();
    }
    program_builder code{then};
    plan_panels(code, released, lay_out(released, then, blocks), time);
    return std::move(code).finish();
  };
  stable_hash asked;
  asked.add(concat(name_of(options.time), '\n', join(options.blocks, "\n")));
  report_contents contents{
      .panels = true, .overview = true, .roofline = options.blocks.empty(), .in_summary = true};
  if (asks_for_advice(options.blocks)) contents.advised_kernels = 0;
  report_plan plan{names, model_of(metrics), options, contents};
  std::string outline = plan_to_bytes(plan, model_of(metrics), options.by);
  const std::size_t per_kernel = plan.code().outputs().size() - plan.cell_outputs();
  return make_recording(std::move(plan).take_code(), names, asked, again, std::move(outline), per_kernel);
}

/// Each of the rows' values in `columns`, a row after the other.
inline std::vector<double> read_whole_rows(const column_source& source, std::span<const column_id> columns,
                                           const row_set& rows) {
  const auto reader = source.open(columns);
  std::vector<const double*> block(columns.size());
  std::vector<double> values;
  values.reserve(rows.size() * columns.size());
  read_blocks(*reader, rows, 0, rows.size(), block, [&](std::span<const row_index> indices) {
    for (std::size_t row = 0; row < indices.size(); ++row) {
      for (const double* column : block) values.push_back(column[row]);
    }
  });
  return values;
}

inline summary summarize_rows(const std::shared_ptr<const recording>& plan, const selection& dispatches,
                              const execution& how) {
  const table& data = table_of(dispatches.profile());
  const row_groups groups = group_rows(data, rows_of(dispatches), grouping::kernel);
  summary_data gathered{plan};
  gathered.warnings.insert(data.warnings().begin(), data.warnings().end());
  for (std::size_t i = 0; i < groups.rows.size(); ++i) {
    const row_set& rows = groups.rows[i];
    const std::size_t place = gathered.add_kernel(groups.names[i]);
    kernel_summary& kernel = gathered.kernels[place];
    kernel.first_stage.dispatches = rows.size();
    if (plan->code.stages().empty()) continue;
    kernel.first_stage = summarize_first_stage(plan->code, data, rows, how);
    if (plan->shape.kept_width > 0) kernel.rows = read_whole_rows(data.source(), plan->columns, rows);
  }
  return summary{std::move(gathered)};
}

inline kept_ceilings ceilings_to_keep(const selection& dispatches) {
  std::vector<std::string> warnings;
  const measured_ceilings* measured = measured_device(dispatches, warnings);
  return {measured != nullptr ? *measured : measured_ceilings{}, {warnings.begin(), warnings.end()}};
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
  const auto compile = [&](const detail::column_index& index, const system_info& figures) {
    return detail::panel_recording(
        {&index, &figures, &schema, &detail::model_or_builtin(options.metrics), options.per, options.average},
        options);
  };
  return any_recorder{detail::lay_out_recorder(schema, std::move(columns), system, compile)};
}

WAVEMETER_INLINE summary summarize(const selection& dispatches, const analyze_options& options) {
  const auto names =
      detail::names_in(table_of(dispatches.profile()), detail::model_or_builtin(options.metrics), options);
  summary gathered = detail::summarize_rows(detail::panel_recording(names, options), dispatches, options.run);
  data_of(gathered)->ceilings = detail::ceilings_to_keep(dispatches);
  return gathered;
}

WAVEMETER_INLINE summary summarize_formulas(std::span<const any_formula> formulas,
                                            const selection& dispatches, const evaluate_options& options) {
  const auto names =
      detail::names_in(table_of(dispatches.profile()), detail::model_or_builtin(options.metrics), options);
  return detail::summarize_rows(detail::compile_recording(formulas, names), dispatches, options.run);
}

WAVEMETER_INLINE report to_report(const summary& gathered) {
  return detail::summary_reader{gathered}.tables_as_asked();
}

WAVEMETER_INLINE report to_report(const summary& gathered, grouping by) {
  return detail::summary_reader{gathered}.tables(by);
}

}  // namespace wavemeter
