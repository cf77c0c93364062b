#pragma once

#include <wavemeter/arch/names/names.hpp>
#include <wavemeter/catalog/panels/layout.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

/// Matches rows against the `-b` values, and remembers which values matched.
class block_selector {
 public:
  explicit block_selector(std::span<const std::string> blocks) : blocks_{blocks}, matched_(blocks.size()) {}

  [[nodiscard]] bool wants_everything() const { return blocks_.empty(); }

  bool wants_table(std::string_view id, const panel_spec& panel) {
    if (wants_everything()) return false;
    const std::string title = letters_of(panel.title);
    return any([&](std::string_view block) {
      const auto alias = std::ranges::find(panel_aliases, block, &panel_alias::name);
      return is_within(id, block) || (!title.empty() && letters_of(block) == title) ||
             (alias != panel_aliases.end() && letters_of(alias->title) == title);
    });
  }

  bool wants_row(const placed_table& table, const placed_row& row) {
    return any([&](std::string_view block) {
      return table.id_of(row) == block ||
             std::any_of(row.spec->keys.begin(), row.spec->keys.end(), [&](const std::string& key) {
               return is_within(key, block) || (row.channel >= 0 && subscripted(key, row.channel) == block);
             });
    });
  }

  [[nodiscard]] const std::string* first_unmatched() const {
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      if (!matched_[i] && !is_advice_block(blocks_[i])) return &blocks_[i];
    }
    return nullptr;
  }

 private:
  /// "17.1" is within "17", and "l2.hit_rate" within "l2".
  static bool is_within(std::string_view name, std::string_view prefix) {
    return !prefix.empty() && name.starts_with(prefix) &&
           (name.size() == prefix.size() || name[prefix.size()] == '.');
  }

  /// So that `l2_cache` names the panel "L2 Cache".
  static std::string letters_of(std::string_view title) {
    std::string letters = to_upper(title);
    std::erase_if(letters, [](char c) { return c == '_' || !is_name_part(c); });
    return letters;
  }

  template <class Test>
  bool any(Test matches) {
    bool found = false;
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
      if (matches(blocks_[i])) matched_[i] = found = true;
    }
    return found;
  }

  std::span<const std::string> blocks_;
  std::vector<bool> matched_;
};

/// One arch's view of the panels.
class arch_layout {
 public:
  arch_layout(const catalog_model& model, const schema_info* schema, unsigned channels)
      : model_{model}, arch_{model.arch_of(schema)}, shown_as_{arch_}, channels_{channels} {
    for (const auto& [borrowers, lender] : model.borrowed_numbering) {
      if ((borrowers & arch_) != 0) shown_as_ |= lender;
    }
  }

  [[nodiscard]] std::vector<placed_table> select(block_selector& selector) const {
    std::vector<placed_table> tables;
    for (const auto& [number, panel] : model_.panels) {
      for (const table_spec& spec : panel.tables) {
        if ((spec.archs & shown_as_) == 0) continue;
        placed_table table{concat(number, '.', spec.number), &panel, &spec, {}};
        place_rows(table);
        if (table.rows.empty() && holds_metrics(spec.style)) continue;
        const bool whole = selector.wants_table(table.id, panel);
        std::erase_if(table.rows, [&](const placed_row& row) {
          return !selector.wants_row(table, row) && !whole &&
                 (!selector.wants_everything() || row.spec->on_request);
        });
        if (!table.rows.empty() || whole || (selector.wants_everything() && !holds_metrics(spec.style))) {
          tables.push_back(std::move(table));
        }
      }
    }
    return tables;
  }

 private:
  /// An arch that borrows another's numbers leaves gaps for what it cannot compute.
  [[nodiscard]] bool is_left_out(const row_spec& row) const {
    const auto exists = [&](const std::string& key) {
      return !key.empty() && (model_.find(key)->available & arch_) != 0;
    };
    return shown_as_ != arch_ && !row.keys.empty() && std::none_of(row.keys.begin(), row.keys.end(), exists);
  }

  void place_rows(placed_table& table) const {
    unsigned number = 0;
    for (const row_spec& row : table.spec->rows) {
      if ((row.archs & shown_as_) == 0) continue;
      const unsigned repeats = row.each_channel ? row.repeats.value_or(channels_) : 1;
      const unsigned placed = is_left_out(row) ? 0 : repeats;
      for (unsigned i = 0; i < placed; ++i)
        table.rows.push_back({&row, number + i, row.each_channel ? static_cast<int>(i) : no_subscript});
      number += repeats;
    }
  }

  const catalog_model& model_;
  arch_set arch_;
  arch_set shown_as_;
  unsigned channels_;
};

inline std::string unknown_block_fault(const catalog_model& model, const schema_info* schema,
                                       const arch_layout& layout, const std::string& block) {
  const std::string on_arch = schema != nullptr ? concat(" on ", schema->name) : " without a known arch";
  if (const definition* entry = model.find(block)) {
    return entry->is_metric ? concat(block, " has no row", on_arch)
                            : concat(block, " is a let, not a metric");
  }
  nearest_name nearest{block};
  block_selector everything{{}};
  std::vector<std::string> panels;
  for (const placed_table& table : layout.select(everything)) {
    if (panels.empty() || panels.back() != concat(table.panel->number))
      panels.push_back(concat(table.panel->number));
    if (block.starts_with(table.id + '.') && !table.rows.empty()) {
      return concat("there is no row ", block, on_arch, "; the table ends with ",
                    table.id_of(table.rows.back()));
    }
    nearest.consider(block.empty() || !is_digit(block.front()) ? table.panel->title : table.id);
  }
  if (!block.empty() && is_digit(block.front()) && block.find('.') == std::string::npos) {
    return concat("there is no panel ", block, on_arch, "; the panels are ", join(panels, ", "),
                  schema == nullptr ? ". If the profile names no arch, give --arch or --gpu" : "");
  }
  for (const definition& entry : model.entries) {
    if (!entry.is_metric) continue;
    nearest.consider(std::string_view{entry.key}.substr(0, entry.key.find('.')));
    nearest.consider(entry.key);
  }
  return concat("there is no panel, table or metric '", block, '\'', on_arch, nearest.suggestion());
}

WAVEMETER_INLINE std::vector<placed_table> lay_out(const catalog_model& model, const schema_info* schema,
                                                   std::span<const std::string> blocks, unsigned channels) {
  const arch_layout layout{model, schema, channels};
  block_selector selector{blocks};
  std::vector<placed_table> tables = layout.select(selector);
  if (const std::string* block = selector.first_unmatched()) {
    throw error{unknown_block_fault(model, schema, layout, *block), error_kind::usage};
  }
  return tables;
}

WAVEMETER_INLINE bool selects_table(const std::string& block, std::string_view id, const panel_spec& panel) {
  return block_selector{{&block, 1}}.wants_table(id, panel);
}

}  // namespace wavemeter::detail
