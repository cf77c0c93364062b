#pragma once

#include <wavemeter/catalog/panels/panel_labels.hpp>
#include <wavemeter/catalog/panels/panel_plan.hpp>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

/// How many rows a per-channel table has.
inline unsigned channel_count(const compile_context& data) {
  if (const auto stated = data.system->total_l2_chan) {
    return static_cast<unsigned>(std::clamp(*stated, 1.0, double{max_channels}));
  }
  unsigned seen = 1;
  for (const column_info& column : data.columns->columns()) {
    const std::size_t open = column.name.find('[');
    if (open == std::string::npos) continue;
    const auto index =
        parse_count(std::string_view{column.name}.substr(open + 1, column.name.size() - open - 2));
    if (index && *index < max_channels) seen = std::max(seen, static_cast<unsigned>(*index) + 1);
  }
  return seen;
}

/// Compiles cell after cell. Its outputs are the metric cells in report order, then the numbers within text
/// cells, then any spreads.
class panel_planner {
 public:
  panel_planner(program_builder& code, const catalog_model& model, time_unit time, bool with_spreads)
      : model_{model},
        compiler_{code},
        arch_{model.arch_of(code.context().schema)},
        time_{time},
        with_spreads_{with_spreads},
        units_{code.context().per, time} {
    const compile_context& names = code.context();
    outline_.blank = {.system = *names.system, .per = names.per, .average = names.average, .time = time};
  }

  void add(const placed_table& table) {
    placed_ = &table;
    const row_spec* last = nullptr;
    for (row_ = 0; row_ < table.rows.size(); ++row_) {
      const placed_row& row = table.rows[row_];
      if (std::exchange(last, row.spec) != row.spec) look_up_metrics(*row.spec, table.spec->columns);
      add_row(row, table.spec->columns);
    }
    ++table_;
  }

  report_outline finish() && {
    if (const auto& unknown = compiler_.unknown_names(); !unknown.empty()) {
      const std::vector<std::string> names{unknown.begin(), unknown.end()};
      outline_.blank.warnings.push_back("the panel files use unknown names, whose cells stay empty: " +
                                        join(names, ", "));
    }
    for (report_outline::text_cell& cell : outline_.text_cells) {
      for (auto& part : cell.parts) {
        if (auto* index = std::get_if<std::size_t>(&part)) *index += compiler_.output_count();
      }
    }
    for (const node_id number : text_outputs_) compiler_.add(number);
    if (with_spreads_) outline_.first_spread = compiler_.output_count();
    for (const node_id spread : spreads_) compiler_.add(spread);
    return std::move(outline_);
  }

 private:
  struct cell_metric {
    const definition* metric;
    key_meaning meaning;
    bool is_time;
    /// As it is shown.
    const std::string* unit;
    shared_remark unit_alone;
  };

  /// Once for all the channels of a row.
  void look_up_metrics(const row_spec& spec, std::span<const column_spec> columns) {
    cell_metrics_.clear();
    for (const definition* const metric : metrics_in(model_, spec, columns.size())) {
      const bool is_share = columns[cell_metrics_.size()].shows == statistic::percent_of_peak;
      const std::string_view unit =
          is_share ? std::string_view{"%"} : (metric != nullptr ? metric->unit : spec.unit);
      const std::string& shown = units_(unit);
      const auto [remark, is_new] = unit_remarks_.try_emplace(&shown);
      if (is_new) remark->second = unit_remark(shown);
      cell_metrics_.push_back({metric,
                               metric != nullptr ? catalog_model::meaning(*metric, arch_) : key_meaning{},
                               unit == "ns", &shown, remark->second});
    }
  }

  void add_row(const placed_row& placed, std::span<const column_spec> columns) {
    const row_spec& spec = *placed.spec;
    node_id value = 0;
    shared_remark note;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const statistic shows = columns[i].shows;
      const cell_metric& of = cell_metrics_[i];
      if ((i == 0 || spec.keys.size() > 1) && spec.cells.empty()) {
        value = of.metric != nullptr ? compiler_.compile_key(of.metric->key, of.meaning, placed.channel)
                                     : not_on_arch();
        note = compiler_.last_note();
      }
      const node_id cell = in_time_unit(
          spec.cells.empty() ? metric_cell(of.metric, value, shows, placed.channel) : written(placed, i), of);
      if (with_spreads_ && columns[i].role == column_kind::average)
        spreads_.push_back(
            in_time_unit(of.metric != nullptr ? nodes().reduce(op::std_dev, value) : not_on_arch(), of));
      compiler_.add(cell, note && shows != statistic::peak ? note_and_unit(note, *of.unit) : of.unit_alone);
    }
  }

  node_id in_time_unit(node_id cell, const cell_metric& of) {
    return of.is_time ? nodes().apply(op::divide, cell, nodes().constant(nanoseconds_in(time_))) : cell;
  }

  graph& nodes() { return compiler_.nodes(); }

  node_id not_on_arch() { return nodes().missing(missing_cause::not_on_arch, "not on this arch"); }

  node_id metric_cell(const definition* metric, node_id value, statistic shows, int channel) {
    if (metric == nullptr) return value;
    if (shows == statistic::peak) return peak(*metric, channel);
    if (shows == statistic::percent_of_peak) {
      const node_id hundredfold =
          nodes().apply(op::multiply, nodes().constant(100), compiler_.average(value));
      return nodes().apply(op::divide, hundredfold, peak(*metric, channel));
    }
    const bool is_one_number =
        !nodes()[value].per_dispatch && shows != statistic::sum && shows != statistic::std_dev;
    if (is_one_number) return value;
    switch (shows) {
      case statistic::min: return nodes().reduce(op::min, value);
      case statistic::max: return nodes().reduce(op::max, value);
      case statistic::q1: return nodes().reduce(op::quantile, value, 0.25);
      case statistic::median: return nodes().reduce(op::quantile, value, 0.5);
      case statistic::q3: return nodes().reduce(op::quantile, value, 0.75);
      case statistic::sum: return nodes().reduce(op::sum, value);
      case statistic::std_dev: return nodes().reduce(op::std_dev, value);
      default: return compiler_.average(value);
    }
  }

  node_id peak(const definition& metric, int channel) {
    const postfix* const formula = clause_for(metric.peaks, arch_);
    if (formula != nullptr) return compiler_.average(compiler_.compile_checked(*formula, channel));
    if ((metric.available & arch_) == 0) return compiler_.compile_key(metric.key, channel);
    return nodes().missing(missing_cause::no_value, "the metric has no peak");
  }

  node_id written(const placed_row& row, std::size_t column) {
    const written_cell& cell = row.spec->cells[column];
    if (!cell.fault.empty()) return faulty(row, cell.fault);
    if (cell.formula.code.empty())
      return nodes().missing(missing_cause::no_value, "the panel file gives no formula");
    const formula_scope scope{.channel = row.channel, .level = row.spec->level, .lenient = true};
    try {
      const op last = cell.formula.code.back().code;
      if (last != op::concat && last != op::text)
        return compiler_.average(compiler_.compile(cell.formula, scope));
      add_text_cell(cell.formula, scope, column);
      return nodes().missing(missing_cause::no_value, "the cell holds text");
    } catch (const error& fault) {
      return faulty(row, fault.cause());
    }
  }

  node_id faulty(const placed_row& row, const std::string& cause) {
    std::vector<std::string>& warnings = outline_.blank.warnings;
    if (last_faulty_ != row.spec)
      warnings.push_back(concat("metric ", placed_->id_of(row), " (", row.name(), "): ", cause));
    last_faulty_ = row.spec;
    return nodes().missing(missing_cause::bad_formula, cause);
  }

  void add_text_cell(const postfix& formula, const formula_scope& scope, std::size_t column) {
    report_outline::text_cell cell{table_, row_, column, {}};
    for (std::size_t end = formula.code.size(); end > 0;) {
      const instruction& last = formula.code[end - 1];
      const std::size_t start = last.code == op::concat ? end - 1 : formula.operand_start(end - 1);
      if (last.code == op::text) {
        cell.parts.emplace_back(last.name);
      } else if (last.code != op::concat) {
        const auto code = std::span{formula.code}.subspan(start, end - start);
        text_outputs_.push_back(
            compiler_.average(compiler_.compile({{code.begin(), code.end()}, formula.source}, scope)));
        cell.parts.emplace_back(text_outputs_.size() - 1);
      }
      end = start;
    }
    std::reverse(cell.parts.begin(), cell.parts.end());
    outline_.text_cells.push_back(std::move(cell));
  }

  report_outline outline_;
  const catalog_model& model_;
  program_builder& compiler_;
  arch_set arch_;
  time_unit time_;
  bool with_spreads_;
  shown_units units_;
  std::vector<node_id> text_outputs_;
  std::vector<node_id> spreads_;
  /// The table and the row that are being compiled.
  const placed_table* placed_ = nullptr;
  std::size_t table_ = 0;
  std::size_t row_ = 0;
  std::unordered_map<const std::string*, shared_remark> unit_remarks_;
  std::vector<cell_metric> cell_metrics_;
  const row_spec* last_faulty_ = nullptr;
};

WAVEMETER_INLINE std::vector<placed_table> lay_out(const catalog_model& model, const compile_context& names,
                                                   std::span<const std::string> blocks) {
  return lay_out(model, names.schema, blocks, channel_count(names));
}

WAVEMETER_INLINE report_outline plan_panels(program_builder& code, const catalog_model& model,
                                            std::span<const placed_table> tables, time_unit time,
                                            bool with_spreads) {
  panel_planner cells{code, model, time, with_spreads};
  std::size_t count = 0;
  for (const placed_table& table : tables) count += table.rows.size() * table.spec->columns.size();
  code.reserve(count);
  for (const placed_table& table : tables) cells.add(table);
  return std::move(cells).finish();
}

}  // namespace wavemeter::detail
