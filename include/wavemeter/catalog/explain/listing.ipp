#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/listing.hpp>
#include <wavemeter/catalog/panels/layout.hpp>

namespace wavemeter {
namespace detail {

WAVEMETER_INLINE void list_row(std::vector<listed_metric>& list, const placed_table& table,
                               const placed_row& row, const schema_info& schema,
                               const listing_options& options) {
  const catalog_model& model = model_or_builtin(options.metrics);
  const row_spec& spec = *row.spec;
  const std::string id = spec.each_channel ? table.id + ".N" : table.id_of(row);
  const std::string name = spec.each_channel ? "Channel N" : row.name();
  if (spec.keys.empty()) {
    list.push_back({id, name, {}, shown_unit(spec.unit, options.per), spec.description, !spec.cells.empty()});
  }
  for (std::size_t column = 0; column < spec.keys.size(); ++column) {
    listed_metric entry{.id = id, .name = spec.keys.size() > 1 ? table.spec->columns[column].title : name};
    entry.available = model.meaning(spec.keys[column], &schema).formula != nullptr;
    if (const definition* metric = model.find(spec.keys[column])) {
      entry.key = metric->key;
      entry.unit = shown_unit(metric->unit, options.per);
      entry.description = metric->description;
      entry.better = model.direction_of(metric->key);
    }
    list.push_back(std::move(entry));
  }
}

/// Every table of a report, and the metrics that it shows only on request.
WAVEMETER_INLINE std::vector<std::string> all_blocks(const catalog_model& model, const schema_info& schema) {
  std::vector<std::string> blocks;
  for (const placed_table& table : lay_out(model, &schema, {}, 1)) blocks.push_back(table.id);
  const auto others = model.panels.find(other_metrics_panel);
  if (others == model.panels.end()) return blocks;
  for (const table_spec& table : others->second.tables) {
    for (const row_spec& row : table.rows) {
      const bool is_hidden = row.on_request && (row.archs & model.arch_of(&schema)) != 0;
      if (is_hidden && model.meaning(row.key_in(0), &schema).formula != nullptr)
        blocks.push_back(row.keys[0]);
    }
  }
  return blocks;
}

}  // namespace detail

WAVEMETER_INLINE std::vector<listed_metric> list_metrics(const schema_info& schema,
                                                         const listing_options& options) {
  const detail::catalog_model& model = detail::model_or_builtin(options.metrics);
  const auto blocks = options.blocks.empty() ? detail::all_blocks(model, schema) : options.blocks;
  std::vector<listed_metric> list;
  const detail::panel_spec* panel = nullptr;
  for (const auto& table : detail::lay_out(model, &schema, blocks, detail::max_channels)) {
    if (table.panel != panel) list.push_back({std::to_string(table.panel->number), table.panel->title});
    panel = table.panel;
    list.push_back({table.id, table.spec->title});
    const detail::row_spec* previous = nullptr;
    for (const detail::placed_row& row : table.rows) {
      if (row.spec != previous) detail::list_row(list, table, row, schema, options);
      previous = row.spec;
    }
  }
  return list;
}

}  // namespace wavemeter
