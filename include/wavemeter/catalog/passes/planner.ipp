#pragma once

#include <wavemeter/arch/generated/rooflines.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/catalog/passes/needs.hpp>
#include <wavemeter/catalog/passes/placement.hpp>
#include <wavemeter/catalog/passes/planner.hpp>
#include <wavemeter/catalog/rules/figure_compiler.hpp>
#include <wavemeter/eval/compile/inputs.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace wavemeter::detail {

/// Asks for the counters of tables, rules and formulas, and notes what cannot be had.
class planner {
 public:
  planner(const catalog_model& model, const schema_info& schema, needs_finder& needs)
      : model_{&model}, schema_{&schema}, needs_{&needs}, placement_{schema} {}

  /// Asks for each key of the table once, with all the channels that it is shown for.
  void want_table(const placed_table& table) {
    if (table.spec->style == table_style::roofline) want_roofline();
    std::set<unsigned> channels;
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      const placed_row& row = table.rows[i];
      if (row.channel >= 0) channels.insert(static_cast<unsigned>(row.channel));
      if (i + 1 < table.rows.size() && table.rows[i + 1].spec == row.spec) continue;
      if (!row.spec->cells.empty()) {
        throw error{"passes are planned from metric files, not from AMD's panel files", error_kind::usage};
      }
      for (const std::string& key : row.spec->keys) want_key(key, channels);
      channels.clear();
    }
  }

  void want_advice() {
    const arch_set arch = model_->arch_of(schema_);
    for (const rule_spec& rule : model_->rules) {
      if ((rule.archs & arch) == 0 || !want_with_figures(rule.key, rule.condition)) continue;
      if (!rule.gain.code.empty()) want_with_figures(rule.key, rule.gain);
      for (const remedy_spec& remedy : rule.remedies) {
        want_figures(rule.key, remedy.condition);
        want_optional(remedy.condition);
        want_shown(rule.key, remedy.filled);
      }
      want_shown(rule.key, rule.shown);
    }
    for (const sheet_spec& sheet : model_->sheets) {
      for (const row_spec& row : sheet.rows) {
        if ((row.archs & arch) != 0) want_shown(sheet.key, row.keys);
      }
    }
  }

  void want_formula(const postfix& formula, std::size_t number) {
    const std::string key = formula.text().empty() ? concat("formula ", number) : std::string{formula.text()};
    const formula_needs found = needs_->of_formula(formula);
    want(key, found, {});
    if (!found.lacks) want_whole(key, formula);
  }

  pass_plan finish() && {
    placement_.want(needs_->of_divisor().counters);
    plan_.arch = schema_->name;
    placement_.place(plan_);
    return std::move(plan_);
  }

 private:
  void want_key(const std::string& key, const std::set<unsigned>& channels) {
    const definition* const entry = model_->find(key);
    if (entry == nullptr) return;
    const formula_needs found = needs_->of_key(key);
    want(key, found, channels);
    const postfix* const peak = clause_for(entry->peaks, model_->arch_of(schema_));
    if (peak != nullptr && !found.lacks) placement_.want(needs_->of_formula(*peak).counters, channels);
  }

  /// For a key that the user did not name, and so does not miss.
  void want_if_on_arch(const std::string& key) {
    if (model_->meaning(key, schema_).formula != nullptr) want_key(key, {});
  }

  void want(const std::string& key, const formula_needs& found, const std::set<unsigned>& channels) {
    counter_set counters = placement_.want(found.counters, channels);
    if (!seen_.insert(key).second) return;
    if (!found.lacks) {
      placement_.keep_together(key, std::move(counters));
    } else if (found.lacks->name.empty()) {
      plan_.not_on_arch.push_back(key);
    } else {
      plan_.lost.push_back({.key = key, .counter = found.lacks->name});
    }
  }

  /// Asks for a formula that may be too large for a pass, so that at least each key in it stays together.
  bool want_whole(const std::string& name, const postfix& formula) {
    const formula_needs whole = needs_->of_formula(formula);
    if (whole.lacks) {
      if (!whole.lacks->name.empty()) want(name, whole, {});
      return false;
    }
    placement_.want(whole.counters);
    const auto is_wanted = [&](const counter_use& use) {
      return std::ranges::count(whole.counters, use) > 0;
    };
    for (const std::string& key : inputs_of(formula, model_, schema_).keys) {
      const formula_needs part = needs_->of_key(key);
      if (std::ranges::all_of(part.counters, is_wanted))
        placement_.keep_together({}, placement_.want(part.counters));
    }
    return true;
  }

  bool want_with_figures(const std::string& name, const postfix& formula) {
    if (!want_whole(name, formula)) return false;
    want_figures(name, formula);
    return true;
  }

  void want_optional(const postfix& formula) {
    if (!needs_->of_formula(formula).lacks) want_whole({}, formula);
  }

  /// A figure's stand-ins are for profiles that were not planned, so they ask for nothing.
  void want_figures(const std::string& name, const postfix& formula) {
    const arch_set arch = model_->arch_of(schema_);
    want_levels(formula);
    for (const std::size_t index : figures_in(formula, *model_, arch, wanted_figures_)) {
      const definition& figure = model_->figures[index];
      const postfix* const own = clause_for(figure.formulas, arch);
      if (own == nullptr) continue;
      want_levels(*own);
      if (figure.stand_ins.empty()) want_whole(name, *own);
      if (!figure.stand_ins.empty()) want_optional(*own);
    }
  }

  /// The roofline's memory levels whose load the formula reads.
  void want_levels(const postfix& formula) {
    for (const memory_level& level : for_family_of(schema_, rooflines).levels) {
      if (std::ranges::count(formula.code, concat(roof_variable_prefix, level.resource.name),
                             &instruction::name) != 0)
        want_if_on_arch(std::string{level.resource.work});
    }
  }

  void want_shown(const std::string& name, std::span<const std::string> keys) {
    for (const std::string& key : keys)
      key.front() == figure_mark ? want_figures(name, formula_of_key(key)) : want_if_on_arch(key);
  }

  void want_roofline() {
    const roofline_facts& facts = for_family_of(schema_, rooflines);
    want_if_on_arch(std::string{facts.flops});
    for (const memory_level& level : facts.levels) want_if_on_arch(std::string{level.resource.work});
    for (const arithmetic_pipeline& pipeline : facts.pipelines)
      want_if_on_arch(std::string{pipeline.resource.work});
  }

  const catalog_model* model_;
  const schema_info* schema_;
  needs_finder* needs_;
  counter_placement placement_;
  std::set<std::string> seen_;
  std::vector<bool> wanted_figures_ = std::vector<bool>(model_->figures.size());
  pass_plan plan_;
};

inline unsigned planned_channels(const schema_info& schema, unsigned asked) {
  unsigned most = 0;
  for (const counter_info& counter : schema.counters) most = std::max<unsigned>(most, counter.instances);
  if (most == 0) return 0;
  if (asked > most) {
    throw error{concat(schema.name, " has at most ", most, " L2 channels, not ", asked), error_kind::usage};
  }
  return asked == 0 ? most : asked;
}

WAVEMETER_INLINE pass_plan plan_within(const schema_info& schema, const plan_options& options,
                                       std::span<const any_formula> formulas,
                                       const std::function<bool(std::string_view counter)>& can_collect,
                                       bool single_channels) {
  const catalog_model& model = model_or_builtin(options.metrics);
  const unsigned channels = planned_channels(schema, options.channels);
  needs_finder needs{model, schema, options.per, [&](const counter_use& use) {
                       const bool is_single = use.subscript >= 0 || use.subscript == each_channel;
                       return (single_channels || !is_single) && can_collect(use.name);
                     }};
  planner plan{model, schema, needs};
  for (std::size_t i = 0; i < formulas.size(); ++i) plan.want_formula(code_of(formulas[i]), i + 1);
  if (!formulas.empty()) return std::move(plan).finish();

  std::vector<std::string> panels = options.blocks;
  const bool names_advice = std::erase_if(panels, is_advice_block) > 0;
  if (!names_advice || !panels.empty()) {
    for (const placed_table& table : lay_out(model, &schema, panels, channels)) plan.want_table(table);
  }
  if (names_advice || panels.empty()) plan.want_advice();
  return std::move(plan).finish();
}

}  // namespace wavemeter::detail
