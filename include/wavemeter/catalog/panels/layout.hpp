#pragma once

#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/expr/quantity.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// A row as one arch shows it.
struct placed_row {
  const row_spec* spec;
  /// The last part of its id.
  unsigned number;
  /// The channel of a per-channel row, else `no_subscript`.
  int channel;

  [[nodiscard]] std::string name() const {
    if (!spec->each_channel) return spec->name;
    return spec->name == channel_placeholder ? std::to_string(channel)
                                             : replace_all(spec->name, channel_placeholder, concat(channel));
  }
};

struct placed_table {
  /// Such as "17.1".
  std::string id;
  const panel_spec* panel;
  const table_spec* spec;
  std::vector<placed_row> rows;

  /// Such as "17.1.2".
  [[nodiscard]] std::string id_of(const placed_row& row) const { return concat(id, '.', row.number); }
};

/// By column; null for `None`, and in AMD's panel files.
inline std::vector<const definition*> metrics_in(const catalog_model& model, const row_spec& row,
                                                 std::size_t columns) {
  std::vector<const definition*> metrics(columns, model.find(row.key_in(0)));
  for (std::size_t i = 1; i < row.keys.size(); ++i) metrics[i] = model.find(row.keys[i]);
  return metrics;
}

/// Whether it is the block that stands for the rules of advice. That one need select no table.
inline bool is_advice_block(std::string_view block) { return equal_ignoring_case(block, "advice"); }

inline bool asks_for_advice(std::span<const std::string> blocks) {
  return blocks.empty() || std::ranges::any_of(blocks, is_advice_block);
}

/// The tables and rows that `blocks` selects on an arch, in order; with no blocks, all of them. A block is an
/// id ("17", "17.1", "17.1.2"), a key, a key's group ("l2") or a panel's title. One that selects nothing is a
/// usage error with a suggestion. Per-channel rows repeat `channels` times. Without a schema, only the tables
/// that hold no metrics, and those of AMD panel files and users' own metrics, are there.
std::vector<placed_table> lay_out(const catalog_model& model, const schema_info* schema,
                                  std::span<const std::string> blocks, unsigned channels);

/// Whether `block` selects all of the table `id` of that panel.
bool selects_table(const std::string& block, std::string_view id, const panel_spec& panel);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/panels/layout.ipp>
#endif
