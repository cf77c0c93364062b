#pragma once

#include <wavemeter/catalog/panels/panel_labels.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace wavemeter::detail {

class table_labeller {
 public:
  table_labeller(const catalog_model& model, normalization per, time_unit time, table_labels& labels)
      : model_{model}, per_{per}, labels_{labels}, units_{per, time} {}

  void add(const placed_table& placed) {
    const table_spec& spec = *placed.spec;
    report_table& table = labels_.tables.emplace_back(report_table{.id = placed.id,
                                                                   .title = spec.title,
                                                                   .panel_id = concat(placed.panel->number),
                                                                   .panel_title = placed.panel->title,
                                                                   .style = spec.style,
                                                                   .grouped = holds_metrics(spec.style)});
    if (!table.grouped) return;
    table.title = replace_all(table.title, "per normUnit", shown_unit("per $denom", per_));
    table.per_channel = placed.rows.front().channel >= 0;
    for (const column_spec& column : spec.columns) {
      table.columns.push_back({.title = column.title,
                               .shows = column.shows,
                               .unit = column.shows == statistic::percent_of_peak ? "%" : "",
                               .short_title = column.title.starts_with("Pct") ? column.title : "",
                               .role = column.role});
    }
    table.rows.reserve(placed.rows.size());
    const row_spec* last = nullptr;
    for (const placed_row& row : placed.rows) {
      if (std::exchange(last, row.spec) != row.spec) meet(*row.spec, table);
      add_row(table, row, placed.id_of(row));
    }
  }

 private:
  /// Once for all the channels of a row.
  void meet(const row_spec& spec, report_table& table) {
    metrics_ = metrics_in(model_, spec, table.columns.size());
    const auto named =
        std::ranges::find_if(metrics_, [](const definition* metric) { return metric != nullptr; });
    first_ = named != metrics_.end() ? *named : nullptr;
    row_unit_ = &units_(first_ != nullptr ? first_->unit : spec.unit);
    for (std::size_t i = 0; i < metrics_.size(); ++i) {
      const definition* const metric = metrics_[i];
      if (metric == nullptr) continue;
      report_column& column = table.columns[i];
      if (metric->unit != first_->unit && column.unit.empty()) column.unit = units_(metric->unit);
      if (column.role != column_kind::average) continue;
      const direction better = model_.direction_of(metric->key);
      if (better != direction::neither) labels_.better.emplace(metric->key, better);
    }
  }

  void add_row(report_table& table, const placed_row& placed, std::string id) const {
    report_row& row = table.rows.emplace_back();
    row.id = std::move(id);
    row.name = placed.name();
    row.unit = *row_unit_;
    row.description = first_ != nullptr ? first_->description : placed.spec->description;
    row.keys.reserve(metrics_.size());
    for (std::size_t i = 0; i < metrics_.size(); ++i)
      row.keys.push_back(i > 0 && metrics_[i] == metrics_[i - 1] ? row.keys.back()
                                                                 : key_of(metrics_[i], placed.channel));
  }

  static std::string key_of(const definition* metric, int channel) {
    return metric != nullptr ? subscripted(metric->key, metric->per_channel ? channel : no_subscript) : "";
  }

  const catalog_model& model_;
  normalization per_;
  table_labels& labels_;
  shown_units units_;
  std::vector<const definition*> metrics_;
  const definition* first_ = nullptr;
  const std::string* row_unit_ = nullptr;
};

WAVEMETER_INLINE table_labels label_tables(const catalog_model& model, std::span<const placed_table> tables,
                                           normalization per, time_unit time) {
  table_labels labels;
  table_labeller labeller{model, per, time, labels};
  labels.tables.reserve(tables.size());
  for (const placed_table& table : tables) labeller.add(table);
  return labels;
}

}  // namespace wavemeter::detail
