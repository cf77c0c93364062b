#pragma once

#include <wavemeter/catalog/explain/subjects.hpp>
#include <wavemeter/catalog/panels/layout.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE std::string_view without_subscript(std::string_view written) {
  return written.substr(0, written.find('['));
}

WAVEMETER_INLINE int asked_channel(const definition& entry, std::string_view written) {
  const std::string_view subscript = written.substr(entry.key.size());
  if (subscript.empty()) return no_subscript;
  if (!entry.per_channel) throw error{concat(entry.key, " is not a per-channel metric"), error_kind::usage};
  const auto channel = parse_count(subscript.substr(1, subscript.size() - 2));
  if (!subscript.ends_with(']') || !channel || *channel >= max_channels) {
    throw error{concat("'", written, "' does not name a channel from 0 to ", max_channels - 1),
                error_kind::usage};
  }
  return static_cast<int>(*channel);
}

WAVEMETER_INLINE subject subject_of_key(const catalog_model& model, const schema_info* schema,
                                        std::string_view written) {
  const definition* entry = model.find(without_subscript(written));
  if (entry == nullptr) {
    nearest_name nearest{written};
    model.offer_keys(nearest);
    const std::string hint = nearest.suggestion();
    throw error{concat("'", written, "' is not a metric's key",
                       hint.empty() ? "; an id, a group or a panel needs an arch or a profile" : hint),
                error_kind::usage};
  }
  return {.key = entry->key,
          .unit = entry->unit,
          .description = entry->description,
          .formula = model.meaning(entry->key, schema).formula,
          .peak = clause_for(entry->peaks, model.arch_of(schema)),
          .per_channel = entry->per_channel,
          .channel = asked_channel(*entry, written)};
}

/// Collects subjects without repeating one.
class subject_list {
 public:
  subject_list(const catalog_model& model, const schema_info* schema) : model_{&model}, schema_{schema} {}

  void add_key(std::string_view written) {
    subject one = subject_of_key(*model_, schema_, written);
    const auto same = [&](const subject& other) {
      return other.key == one.key && other.channel == one.channel;
    };
    if (std::none_of(list_.begin(), list_.end(), same)) list_.push_back(std::move(one));
  }

  /// A row that repeats is explained once, unless one channel was picked.
  void add_table(const placed_table& table) {
    const row_spec* previous = nullptr;
    for (const placed_row& row : table.rows) {
      if (std::exchange(previous, row.spec) == row.spec) continue;
      const int channel = table.rows.size() == 1 ? row.channel : no_subscript;
      for (const std::string& key : row.spec->keys) {
        const bool has_channels = model_->meaning(key, schema_).per_channel;
        if (!key.empty()) add_key(subscripted(key, has_channels ? channel : no_subscript));
      }
      add_cells(table, row);
    }
  }

  std::vector<subject> finish() && {
    for (const placed_table& table : lay_out(*model_, schema_, {}, 1)) {
      for (const placed_row& row : table.rows) note_row(table, row);
    }
    return std::move(list_);
  }

 private:
  void add_cells(const placed_table& table, const placed_row& row) {
    const row_spec& spec = *row.spec;
    for (std::size_t column = 0; column < spec.cells.size(); ++column) {
      if (spec.cells[column].formula.code.empty()) continue;
      list_.push_back({.name = concat(row.name(), " (", table.spec->columns[column].title, ')'),
                       .level = spec.level,
                       .unit = spec.unit,
                       .description = spec.description,
                       .formula = &spec.cells[column].formula,
                       .channel = row.channel,
                       .rows = {concat(table.id_of(row), ' ', row.name())}});
    }
  }

  void note_row(const placed_table& table, const placed_row& row) {
    const std::vector<std::string>& keys = row.spec->keys;
    for (subject& one : list_) {
      if (one.key.empty() || std::find(keys.begin(), keys.end(), one.key) == keys.end()) continue;
      one.rows.push_back(row.spec->each_channel ? concat(table.id, ' ', table.spec->title)
                                                : concat(table.id_of(row), ' ', row.name()));
    }
  }

  const catalog_model* model_;
  const schema_info* schema_;
  std::vector<subject> list_;
};

WAVEMETER_INLINE std::vector<subject> subjects_of(const catalog_model& model, const schema_info* schema,
                                                  std::span<const std::string> blocks, unsigned channels) {
  subject_list list{model, schema};
  const auto add_tables = [&](std::span<const std::string> selecting) {
    for (const placed_table& table : lay_out(model, schema, selecting, channels)) list.add_table(table);
  };
  if (blocks.empty()) add_tables({});
  for (const std::string& block : blocks) {
    if (model.find(without_subscript(block)) != nullptr) {
      list.add_key(block);
    } else {
      add_tables({&block, 1});
    }
  }
  return std::move(list).finish();
}

}  // namespace wavemeter::detail
