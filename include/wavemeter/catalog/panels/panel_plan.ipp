#pragma once

#include <wavemeter/catalog/panels/layout.hpp>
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
        with_spreads_{with_spreads} {
    const compile_context& names = code.context();
    outline_.blank = {.system = *names.system, .per = names.per, .average = names.average, .time = time};
  }

  void add(const placed_table& placed) {
    const table_spec& spec = *placed.spec;
    report_table& table =
        outline_.blank.tables.emplace_back(report_table{.id = placed.id,
                                                        .title = spec.title,
                                                        .panel_id = concat(placed.panel->number),
                                                        .panel_title = placed.panel->title,
                                                        .style = spec.style,
                                                        .grouped = holds_metrics(spec.style)});
    if (!table.grouped) return;
    table.title = replace_all(table.title, "per normUnit", shown_unit("per $denom", outline_.blank.per));
    table.per_channel = placed.rows.front().channel >= 0;
    for (const column_spec& column : spec.columns) {
      table.columns.push_back({.title = column.title,
                               .shows = column.shows,
                               .unit = column.shows == statistic::percent_of_peak ? "%" : "",
                               .short_title = column.title.starts_with("Pct") ? column.title : "",
                               .role = column.role});
    }
    table.rows.reserve(placed.rows.size());
    for (const placed_row& row : placed.rows) add_row(table, row);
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
  /// A unit as it is shown, and as a remark.
  struct known_unit {
    std::string text;
    shared_remark alone;
  };

  struct cell_metric {
    const definition* metric;
    const known_unit* unit;
  };

  /// Once for all the channels of a row.
  void look_up_metrics(const row_spec& spec, std::span<const report_column> columns) {
    const auto named = std::ranges::find_if(spec.keys, [](const auto& key) { return !key.empty(); });
    first_metric_ = named != spec.keys.end() ? model_.find(*named) : nullptr;
    row_unit_ = &unit_of(first_metric_ != nullptr ? first_metric_->unit : spec.unit);
    cell_metrics_.clear();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const definition* const metric = spec.keys.size() > 1 ? model_.find(spec.key_in(i)) : first_metric_;
      const std::string_view unit = metric != nullptr ? metric->unit : spec.unit;
      cell_metrics_.push_back({metric, &known(columns[i].shows == statistic::percent_of_peak ? "%" : unit)});
    }
  }

  void add_row(report_table& table, const placed_row& placed) {
    const row_spec& spec = *placed.spec;
    is_new_spec_ = std::exchange(last_spec_, &spec) != &spec;
    if (is_new_spec_) look_up_metrics(spec, table.columns);
    const definition* const first = first_metric_;
    report_row row{.id = placed.id,
                   .name = placed.name,
                   .unit = *row_unit_,
                   .description = first != nullptr ? first->description : spec.description};
    row.keys.reserve(table.columns.size());
    node_id value = 0;
    shared_remark note;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      report_column& column = table.columns[i];
      const definition* const metric = cell_metrics_[i].metric;
      const std::string& unit = metric != nullptr ? metric->unit : spec.unit;
      if (metric != nullptr && metric != first && metric->unit != first->unit && column.unit.empty())
        column.unit = unit_of(unit);
      const bool same_metric = i > 0 && spec.keys.size() <= 1;
      row.keys.push_back(same_metric ? row.keys.back() : key_of(metric, placed.channel));
      if (!same_metric && spec.cells.empty()) {
        value = value_of(metric, placed.channel);
        note = compiler_.last_note();
      }

      const node_id cell = in_time_unit(
          spec.cells.empty() ? metric_cell(metric, value, column.shows, placed.channel) : written(placed, i),
          unit, column.shows);
      if (column.role == column_kind::average) describe_average(metric, value, unit);
      const known_unit& shown = *cell_metrics_[i].unit;
      compiler_.add(cell,
                    note && column.shows != statistic::peak ? note_and_unit(note, shown.text) : shown.alone);
    }
    table.rows.push_back(std::move(row));
  }

  node_id in_time_unit(node_id cell, std::string_view unit, statistic shows) {
    if (unit != "ns" || shows == statistic::percent_of_peak) return cell;
    return nodes().apply(op::divide, cell, nodes().constant(nanoseconds_in(time_)));
  }

  /// What a comparison needs of it: its metric's direction, and its spread. `metric` is null in AMD's files.
  void describe_average(const definition* metric, node_id value, std::string_view unit) {
    if (metric != nullptr && is_new_spec_ && model_.direction_of(metric->key) != direction::neither)
      outline_.blank.better.emplace(metric->key, model_.direction_of(metric->key));
    if (!with_spreads_) return;
    const node_id spread = metric != nullptr ? nodes().reduce(op::std_dev, value) : value_of(nullptr, 0);
    spreads_.push_back(in_time_unit(spread, unit, statistic::std_dev));
  }

  const known_unit& known(std::string_view unit) {
    if (const auto found = units_.find(unit); found != units_.end()) return found->second;
    const std::string text =
        unit == "ns" ? std::string{name_of(time_)} : shown_unit(unit, outline_.blank.per);
    return units_.emplace(unit, known_unit{text, unit_remark(text)}).first->second;
  }

  const std::string& unit_of(std::string_view unit) { return known(unit).text; }

  graph& nodes() { return compiler_.nodes(); }

  static std::string key_of(const definition* metric, int channel) {
    return metric != nullptr ? subscripted(metric->key, metric->per_channel ? channel : no_subscript) : "";
  }

  node_id value_of(const definition* metric, int channel) {
    if (metric == nullptr) return nodes().missing(missing_cause::not_on_arch, "not on this arch");
    return compiler_.compile_key(metric->key, channel);
  }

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
    if (last_faulty_ != row.spec) warnings.push_back(concat("metric ", row.id, " (", row.name, "): ", cause));
    last_faulty_ = row.spec;
    return nodes().missing(missing_cause::bad_formula, cause);
  }

  void add_text_cell(const postfix& formula, const formula_scope& scope, std::size_t column) {
    report_outline::text_cell cell{
        outline_.blank.tables.size() - 1, outline_.blank.tables.back().rows.size(), column, {}};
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
  std::vector<node_id> text_outputs_;
  std::vector<node_id> spreads_;
  /// The keys point into the catalogue.
  std::unordered_map<std::string_view, known_unit, string_hash> units_;
  const row_spec* last_spec_ = nullptr;
  bool is_new_spec_ = false;
  const definition* first_metric_ = nullptr;
  const std::string* row_unit_ = nullptr;
  std::vector<cell_metric> cell_metrics_;
  const row_spec* last_faulty_ = nullptr;
};

WAVEMETER_INLINE report_outline plan_panels(program_builder& code, const catalog_model& model,
                                            std::span<const std::string> blocks, time_unit time,
                                            bool with_spreads) {
  panel_planner cells{code, model, time, with_spreads};
  const std::vector<placed_table> tables =
      lay_out(model, code.context().schema, blocks, channel_count(code.context()));
  std::size_t count = 0;
  for (const placed_table& table : tables) count += table.rows.size() * table.spec->columns.size();
  code.reserve(count);
  for (const placed_table& table : tables) cells.add(table);
  return std::move(cells).finish();
}

}  // namespace wavemeter::detail
