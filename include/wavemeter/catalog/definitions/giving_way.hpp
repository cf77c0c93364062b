#pragma once

// A user's file may have taken a key, a panel or a table that was free in release 1.0.0 and is built in now.
// The built-in one then gives way, so that the file keeps its meaning.

#include <wavemeter/catalog/definitions/model.hpp>

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>

namespace wavemeter::detail {

class newer_builtins {
 public:
  explicit newer_builtins(catalog_model& model) : model_{model} {}

  /// The built-in formulas, rows and rules go on using theirs, as `builtin_KEY`.
  void free_key(const std::string& key) {
    const definition* const entry = model_.find(key);
    if (entry == nullptr || entry >= model_.entries.data() + model_.builtin_entries) return;
    if (first_release().find(key) != nullptr) return;
    old_key_ = key;
    new_key_ = "builtin_" + key;
    if (model_.find(new_key_) != nullptr) return;
    model_.rename_entry(old_key_, new_key_);
    rename_uses();
  }

  /// Takes `archs` from each table of the panel `number` that `is_in_the_way(panel, table)`, unless it was
  /// released.
  void free_tables(unsigned number, arch_set archs, const auto& is_in_the_way) {
    for (auto [each, end] = model_.panels.equal_range(number); each != end; ++each) {
      for (table_spec& table : each->second.tables) {
        if (!table.is_builtin || (table.archs & archs) == 0 || !is_in_the_way(each->second, table)) continue;
        if (!was_released(each->second, table)) table.archs &= ~archs;
      }
    }
  }

 private:
  const catalog_model& first_release() {
    if (!first_release_) first_release_ = model_.lineage.first_release({}, {}).keys;
    return static_cast<const catalog_model&>(*first_release_);
  }

  bool was_released(const panel_spec& panel, const table_spec& table) {
    const auto then = first_release().panels.find(panel.number);
    return then != first_release().panels.end() && then->second.title == panel.title &&
           std::ranges::count(then->second.tables, table.number, &table_spec::number) != 0;
  }

  [[nodiscard]] bool is_builtin(const std::shared_ptr<const source_text>& file) const {
    return std::ranges::count(model_.lineage.added_files, file) == 0;
  }

  void rename_in(postfix& formula) const {
    for (instruction& at : formula.code) {
      if (at.is_key() && at.name == old_key_ && is_builtin(formula.source)) at.name = new_key_;
    }
  }

  void rename_in(std::vector<std::string>& keys, const origin& where) const {
    if (is_builtin(where.source)) std::ranges::replace(keys, old_key_, new_key_);
  }

  void rename_in(definition& entry) const {
    for (clause& each : entry.formulas) rename_in(each.formula);
    for (clause& each : entry.peaks) rename_in(each.formula);
    for (stand_in& each : entry.stand_ins) rename_in(each.formula);
  }

  void rename_uses() {
    for (definition& entry : model_.entries) rename_in(entry);
    for (definition& figure : model_.figures) rename_in(figure);
    for (doubt_spec& doubt : model_.doubts) rename_in(doubt.condition);
    for (cause_spec& cause : model_.causes) {
      if (cause.key == old_key_ && is_builtin(cause.where.source)) cause.key = new_key_;
    }
    for (rule_spec& rule : model_.rules) {
      rename_in(rule.condition);
      rename_in(rule.gain);
      rename_in(rule.shown, rule.where);
      for (remedy_spec& remedy : rule.remedies) rename_in(remedy.condition);
    }
    for (auto& [number, panel] : model_.panels) {
      for (table_spec& table : panel.tables) {
        for (row_spec& row : table.rows) rename_in(row.keys, row.where);
      }
    }
    const auto better = model_.directions.find(old_key_);
    if (better == model_.directions.end() || !is_builtin(better->second.where.source)) return;
    model_.directions[new_key_] = better->second;
    model_.directions.erase(better);
  }

  catalog_model& model_;
  std::shared_ptr<const definitions> first_release_;
  std::string old_key_;
  std::string new_key_;
};

}  // namespace wavemeter::detail
