#pragma once

#include <wavemeter/catalog/definitions/check.hpp>
#include <wavemeter/catalog/definitions/figures.hpp>
#include <wavemeter/expr/faults.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

class catalog_checker {
 public:
  explicit catalog_checker(catalog_model& model) : model_{model} {}

  void check_definitions() {
    for (definition& entry : model_.entries) check_definition(entry);
  }

  void check() {
    check_definitions();
    // A peak may refer to its own metric, so peaks wait until every key is done.
    for (const definition& entry : model_.entries) {
      for (const clause& peak : entry.peaks) check_scalar_use(peak, entry.per_channel, entry.where);
    }
    for (const auto& [number, panel] : model_.panels) {
      for (const table_spec& table : panel.tables) {
        for (const row_spec& row : table.rows) check_row(row);
      }
    }
    for (const doubt_spec& doubt : model_.doubts) {
      for (const postfix* formula : {&doubt.condition, &doubt.shown})
        check_scalar_use({.formula = *formula}, false, {formula->source, formula->begin});
    }
    for (const auto& [key, said] : model_.directions) {
      if (model_.find(key) == nullptr && model_.find_figure(key) == nullptr)
        throw said.where.fault(unknown_key_fault(key));
    }
    check_advice();
  }

 private:
  static constexpr unsigned max_reference_depth = 64;

  struct findings {
    arch_set available = every_arch;
    bool per_channel = false;
    unsigned depth = 1;
  };

  void check_advice() {
    figure_binder{model_}.bind();
    is_per_kernel_ = true;
    for (const definition& figure : model_.figures) {
      for (const clause& each : figure.formulas) check_scalar_use(each, false, figure.where);
      for (const stand_in& other : figure.stand_ins)
        check_scalar_use({.formula = other.formula}, false, figure.where, true);
    }
    for (const rule_spec& rule : model_.rules) {
      for (const postfix* formula : {&rule.condition, &rule.gain})
        check_scalar_use({.formula = *formula}, false, rule.where);
      for (const remedy_spec& remedy : rule.remedies)
        check_scalar_use({.formula = remedy.condition}, false, rule.where);
      check_row({.keys = rule.shown, .where = rule.where});
    }
    for (const sheet_spec& sheet : model_.sheets) {
      for (const row_spec& row : sheet.rows) check_row(row);
    }
    for (const cause_spec& cause : model_.causes) {
      check_scalar_use({.formula = cause.weight}, false, cause.where);
      check_row({.keys = {cause.key}, .where = cause.where});
    }
  }

  void check_definition(definition& entry) {
    if (entry.depth != 0) return;
    open_.push_back(&entry);
    unsigned depth = 1;
    arch_set covered = differs_by_arch(entry.formulas) ? other_arch : 0;
    for (const clause& next : entry.formulas) {
      const findings found = check_clause(next);
      entry.available |= found.available & next.archs & ~covered;
      entry.per_channel = entry.per_channel || found.per_channel;
      depth = std::max(depth, found.depth);
      covered |= next.archs;
    }
    for (const stand_in& other : entry.stand_ins) {
      const findings found = check_clause({.formula = other.formula}, true);
      if (found.per_channel && !entry.per_channel)
        throw entry.where.fault("only a per-channel formula can have a per-channel stand-in");
      depth = std::max(depth, found.depth);
    }
    entry.depth = depth;
    open_.pop_back();
  }

  void check_scalar_use(const clause& use, bool has_channel, const origin& where, bool any_column = false) {
    if (check_clause(use, any_column).per_channel && !has_channel)
      throw where.fault("a per-channel value needs a channel's number here");
  }

  /// A stand-in may read columns that are in no schema.
  findings check_clause(const clause& checked, bool any_column = false) {
    const postfix& formula = checked.formula;
    findings found;
    if (formula.code.size() == 1 && formula.code.front().code == op::none) found.available = 0;
    for (const instruction& at : formula.code) {
      if (at.code == op::text || at.code == op::concat)
        throw formula.error_at(at, "this is text, where a number is needed");
      if (at.code == op::variable && !is_variable(at.name) && !(is_per_kernel_ && is_known_per_kernel(at)))
        throw formula.error_at(at, unknown_variable_fault(at.name));
      if (at.code != op::name) continue;
      found.per_channel = found.per_channel || at.subscript == each_channel || at.name == "channel";
      if (any_column && !at.is_key()) continue;
      const arch_set having = at.is_key() ? check_reference(formula, at, found)
                                          : check_counter(formula, at) | unlisted_in(formula);
      if (having == every_arch || is_optional(formula, at.name)) continue;
      if (!at.is_key() && checked.archs != every_arch && (checked.archs & ~having) != 0) {
        const schema_info& lacking =
            *model_.schemas[static_cast<std::size_t>(std::countr_zero(checked.archs & ~having))];
        throw formula.error_at(at, concat(subscripted(at.name, at.subscript), " is not on ", lacking.name));
      }
      found.available &= having;
    }
    return found;
  }

  /// The archs on which a user's formula may find any counter: only the first family's lists are complete.
  [[nodiscard]] arch_set unlisted_in(const postfix& formula) const {
    const bool is_users =
        model_.builtin_entries != 0 && std::ranges::count(model_.lineage.added_files, formula.source) != 0;
    return is_users ? ((arch_set{1} << model_.schemas.size()) - 1) & ~model_.first_family() : 0;
  }

  [[nodiscard]] bool is_known_per_kernel(const instruction& at) const {
    return names_figure(at) ? model_.find_figure(at.name) != nullptr : is_per_kernel(at);
  }

  /// Whether the formula tests for the name's absence.
  static bool is_optional(const postfix& formula, std::string_view name) {
    const auto tested = [&](const instruction& operand, const instruction& next) {
      return (next.code == op::is_present || next.code == op::is_absent) && operand.name == name;
    };
    return std::adjacent_find(formula.code.begin(), formula.code.end(), tested) != formula.code.end();
  }

  arch_set check_reference(const postfix& formula, const instruction& at, findings& found) {
    const definition* const target = model_.find(at.name);
    if (target == nullptr) throw formula.error_at(at, unknown_key_fault(at.name));
    if (const auto start = std::find(open_.begin(), open_.end(), target); start != open_.end()) {
      std::string cycle;
      std::for_each(start, open_.end(), [&](const definition* link) { cycle += link->key + " -> "; });
      throw formula.error_at(at, concat("the definitions form a cycle: ", cycle, at.name));
    }
    if (open_.size() + target->depth >= max_reference_depth) {
      throw formula.error_at(at, concat("definitions nest more than ", max_reference_depth, " deep"));
    }
    check_definition(model_.entries[static_cast<std::size_t>(target - model_.entries.data())]);
    if (at.subscript == all_channels || (!target->per_channel && at.subscript != no_subscript)) {
      throw formula.error_at(
          at, concat(at.name, target->per_channel ? " cannot be summed with [all]" : " has no channels"));
    }
    found.per_channel = found.per_channel || (target->per_channel && at.subscript < 0);
    found.depth = std::max(found.depth, target->depth + 1);
    return target->available;
  }

  /// The archs that have the counter, and the instance.
  [[nodiscard]] arch_set check_counter(const postfix& formula, const instruction& at) {
    arch_set having = model_.archs_with(at.name);
    if (having == 0 && (at.name == "channel" || !launch_field_name(at.name).empty())) return every_arch;
    if (having == 0) throw formula.error_at(at, unknown_counter_fault(at.name));
    if (at.subscript == no_subscript || having == every_arch) return having;
    const auto [known, is_new] = with_instance_.try_emplace({at.name, std::max(at.subscript, 0)});
    if (is_new) known->second = check_instance(formula, at, having);
    return known->second;
  }

  [[nodiscard]] arch_set check_instance(const postfix& formula, const instruction& at,
                                        arch_set having) const {
    const schema_info* newest = nullptr;
    for (std::size_t i = model_.schemas.size(); i-- > 0;) {
      if ((having >> i & 1U) == 0) continue;
      if (newest == nullptr) newest = model_.schemas[i];
      if (std::max(at.subscript, 0) >= find_counter(*model_.schemas[i], at.name)->instances)
        having &= ~(arch_set{1} << i);
    }
    if (having == other_arch)
      throw formula.error_at(at, subscript_fault(*find_counter(*newest, at.name), newest->name));
    return having;
  }

  void check_row(const row_spec& row) const {
    for (const std::string& key : row.keys) {
      if (key.empty() || key.front() == figure_mark) continue;
      const definition* const entry = model_.find(key);
      if (entry == nullptr) throw row.where.fault(unknown_key_fault(key));
      if (!entry->is_metric) throw row.where.fault(concat(key, " is a let; only a metric can be shown"));
      if (entry->per_channel && !row.each_channel) {
        throw row.where.fault(concat(key, " has a value for each channel; show it with 'each channel'"));
      }
    }
  }

  [[nodiscard]] std::string unknown_key_fault(std::string_view key) const {
    if (model_.is_figure(key)) return figure_fault(key);
    nearest_name nearest{key};
    model_.offer_keys(nearest);
    for (const definition& figure :
         std::span{model_.figures}.first(is_per_kernel_ ? model_.figures.size() : 0))
      nearest.consider(figure.key);
    return concat("unknown metric ", key, nearest.suggestion());
  }

  [[nodiscard]] std::string unknown_counter_fault(std::string_view name) const {
    nearest_name nearest{name};
    for (const schema_info* schema : model_.schemas) offer_counters(*schema, name, nearest);
    return concat("unknown counter ", name, nearest.suggestion(),
                  " (if your profiles have it, declare it: column ", name, ')');
  }

  catalog_model& model_;
  /// The definitions being checked, outermost first.
  std::vector<const definition*> open_;
  std::map<std::pair<std::string_view, int>, arch_set> with_instance_;
  /// Set once all that is per dispatch has been checked.
  bool is_per_kernel_ = false;
};

WAVEMETER_INLINE void check_catalog(catalog_model& model) {
  catalog_checker{model}.check();
  model.place_other_metrics();
}

WAVEMETER_INLINE void complete_catalog(catalog_model& model) {
  catalog_checker{model}.check_definitions();
  figure_binder{model}.bind();
  model.place_other_metrics();
}

}  // namespace wavemeter::detail
