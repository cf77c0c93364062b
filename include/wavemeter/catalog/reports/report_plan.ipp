#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/kernels/kernel_findings.hpp>
#include <wavemeter/catalog/kernels/measured_device.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/catalog/panels/overview.hpp>
#include <wavemeter/catalog/panels/panel_labels.hpp>
#include <wavemeter/catalog/panels/panel_plan.hpp>
#include <wavemeter/catalog/reports/report_groups.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/eval/run/engine.hpp>
#include <wavemeter/eval/run/run_warnings.hpp>

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

namespace wavemeter::detail {

WAVEMETER_INLINE report_plan::report_plan(const compile_context& names, const catalog_model& model,
                                          const analyze_options& options, const report_contents& contents)
    : options_{&options},
      names_{names},
      contents_{contents},
      kernels_{options.listed, options.time, options.roofline_types} {
  listed_.other_blocks = options.blocks;
  if (contents.counters)
    listed_ = choose_counters(model, *names.columns, options.blocks, contents.unlisted_counters);
  if (contents.panels && !contents.in_summary) annotations_.emplace(model, listed_.other_blocks);
  std::vector<placed_table> tables;
  if (contents.panels && listed_.other_blocks) tables = lay_out(model, names, *listed_.other_blocks);
  const kernel_topics topics = topics_of(tables);
  constexpr std::size_t tables_worth_threads = 16;
  const unsigned threads = tables.size() < tables_worth_threads ? 1 : options.run.threads;

  program_builder code{names};
  kernel_part by_kernel;
  const auto plan_by_kernel = [&] {
    if (contents.in_summary || !(topics.top_kernels || topics.rules)) return;
    program_builder own{names};
    plan_kernels(own, model, topics);
    by_kernel = std::move(own).finish_by_kernel();
  };
  std::atomic<int> parts_left{2};
  const auto finish_if_last = [&] {
    if (--parts_left != 0) return;
    if (contents.in_summary) plan_kernels(code, model, topics);
    if (by_kernel.code) code.add_by_kernel(std::move(by_kernel));
    code.normalize(normalization::per_kernel);
    code.add_doubts();
    program_ = std::move(code).finish();
  };
  table_labels labels;
  side_by_side(
      threads,
      [&] {
        plan_cells(code, model, tables);
        finish_if_last();
      },
      [&] {
        plan_by_kernel();
        finish_if_last();
      },
      [&] { labels = label_tables(model, tables, names.per, options.time); });
  outline_.blank.tables = std::move(labels.tables);
  outline_.blank.better = std::move(labels.better);
}

WAVEMETER_INLINE void report_plan::plan_cells(program_builder& code, const catalog_model& model,
                                              std::span<const placed_table> tables) {
  if (contents_.panels)
    outline_ = plan_panels(code, model, tables, options_->time,
                           listed_.other_blocks && is_compared() && options_->by != grouping::dispatch);
  if (!listed_.rows.empty()) counters_.emplace(code, listed_);
  cell_outputs_ = code.output_count();
}

WAVEMETER_INLINE report_plan::kernel_topics report_plan::topics_of(
    std::span<const placed_table> tables) const {
  const auto shows = [&](table_style style) {
    return contents_.overview &&
           std::ranges::any_of(tables, [&](const placed_table& table) { return table.spec->style == style; });
  };
  return {shows(table_style::top_kernels), contents_.roofline || shows(table_style::roofline) ||
                                               contents_.advised_kernels ||
                                               (contents_.overview && is_compared())};
}

WAVEMETER_INLINE void report_plan::plan_kernels(program_builder& code, const catalog_model& model,
                                                kernel_topics topics) {
  // The roofline and the rules count per kernel, whatever the panels do.
  code.normalize(normalization::per_kernel);
  const per_kernel_outputs outputs{code, contents_.in_summary};
  if (topics.rules) {
    kernels_.roofline.emplace(outputs, model, options_->roofline_types);
    kernels_.rules.emplace(outputs, model, rule_scope{contents_.advised_kernels.has_value(), is_compared()});
  }
  if (topics.rules || topics.top_kernels) kernels_.list.emplace(outputs, topics.top_kernels);
}

inline std::size_t count_kernels(const table& data, const row_set& rows) {
  std::vector<std::uint32_t> launched(data.kernel_names().size());
  rows.for_each([&](row_index row) { launched[data.kernel(row).value] = 1; });
  return static_cast<std::size_t>(std::ranges::count(launched, 1U));
}

WAVEMETER_INLINE void report_plan::add_kernels(report_findings& found, const selection& dispatches,
                                               std::vector<kernel_outcome> outcomes) {
  const table& data = table_of(dispatches.profile());
  report& out = found.tables;
  const auto time = dispatches.size() < data.size() ? std::optional{whole_time(data)} : std::nullopt;
  std::vector<ranked_kernel> ranked = kernels_.list->rank(std::move(outcomes), data.kernel_names(), time);
  const measured_ceilings* measured = kernels_.rules ? measured_device(dispatches, out.warnings) : nullptr;
  const kernel_findings kernels{std::move(kernels_), std::move(ranked), measured, &dispatches,
                                options_->run.threads};
  if (contents_.roofline) out.roofline = kernels.roofline(options_->roofline_types);
  if (contents_.advised_kernels) {
    found.advised = kernels.advised(*contents_.advised_kernels, out.warnings);
    found.advised.run = out.run;
  }
  if (contents_.panels) kernels.fill(out);
}

WAVEMETER_INLINE std::map<std::string, table_cells> report_plan::grouped_tables() const {
  std::map<std::string, table_cells> tables;
  std::size_t first = 0;
  const auto add = [&](const report_table& table) {
    tables[table.id] = {first, table.rows.size(), table.columns.size()};
    first += table.rows.size() * table.columns.size();
  };
  for (const report_table& table : outline_.blank.tables) {
    if (table.grouped) add(table);
  }
  if (counters_) {
    first = counters_->first_output();
    add(counters_->blank());
  }
  return tables;
}

WAVEMETER_INLINE report_findings report_plan::run(const selection& all) && {
  const table& data = table_of(all.profile());
  chosen_groups groups = choose_groups(all, names_, *options_);
  const selection dispatches =
      groups.left_out == 0 ? all : selection{all.profile(), merged_rows(groups.rows)};
  const bool is_stored =
      contents_.cells_to != nullptr && contents_.cells_to->take_on(groups.rows.size(), grouped_tables());
  const std::size_t held_groups = is_stored ? 0 : groups.rows.size();
  report_findings found{outline_.take_blank(std::move(groups.described), held_groups)};
  report& out = found.tables;
  out.run = data.name();
  out.by = options_->by;
  out.time = options_->time;
  out.sorted_by = std::move(groups.sorted_by);
  out.groups_left_out = groups.left_out;
  if (out.by == grouping::dispatch || out.by == grouping::grid)
    out.kernel_names.assign(data.kernel_names().begin(), data.kernel_names().end());
  out.dispatches = dispatches.size();
  out.kernels = count_kernels(data, rows_of(dispatches));
  if (counters_) counters_->make_room(held_groups);

  run_warnings warnings{code()};
  std::vector<kernel_outcome> by_kernel =
      run_groups(code(), data, groups.rows, options_->run, [&](std::size_t group, outcome of_group) {
        warnings.add(of_group);
        if (is_stored) {
          add_range_notes(out, of_group.values);
          return contents_.cells_to->put(group, of_group.values);
        }
        outline_.fill(out, group, of_group.values);
        if (counters_) counters_->fill(group, of_group.values);
      });
  out.warnings.insert(out.warnings.begin(), data.warnings().begin(), data.warnings().end());
  warnings.append_to(out.warnings);
  if (counters_) std::move(*counters_).move_into(out);

  if (!contents_.overview)
    std::erase_if(out.tables, [](const report_table& table) { return !table.grouped; });
  if (kernels_.list) add_kernels(found, dispatches, std::move(by_kernel));
  for (report_table& table : out.tables) {
    if (table.style == table_style::dispatch_list) fill_dispatch_list(table, dispatches, *options_);
    if (table.style == table_style::system) fill_system_table(table, out.system);
  }
  if (annotations_ && contents_.overview) annotations_->add_to(out, dispatches, *options_);
  return found;
}

WAVEMETER_INLINE report_findings run_report(const selection& dispatches, const analyze_options& options,
                                            report_contents contents) {
  const kept_workers workers{options.run.threads};
  const catalog_model& model = model_or_builtin(options.metrics);
  compile_context names = names_in(table_of(dispatches.profile()), model, options);
  std::vector<std::string> said_with_the_roofline;
  names.ceilings = measured_device(dispatches, said_with_the_roofline);
  report_plan plan{names, model, options, contents};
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

WAVEMETER_INLINE report analyze_into(const selection& dispatches, const analyze_options& options,
                                     cell_store* cells_to) {
  constexpr std::size_t most_advised = 5;
  report_contents contents{.panels = true, .overview = true, .counters = true, .cells_to = cells_to};
  if (asks_for_advice(options.blocks))
    contents.advised_kernels = options.listed == 0 ? most_advised : std::min(options.listed, most_advised);
  report_findings found = run_report(dispatches, options, contents);
  if (contents.advised_kernels) found.tables.advised = std::move(found.advised);
  return std::move(found.tables);
}

}  // namespace wavemeter::detail
