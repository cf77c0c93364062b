#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/generated/formulas.hpp>
#include <wavemeter/arch/generated/rooflines.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/needs_of.hpp>
#include <wavemeter/catalog/panels/counter_table.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/data/name_pool.hpp>
#include <wavemeter/parse/formula.hpp>

#include <algorithm>
#include <iterator>
#include <unordered_set>

namespace wavemeter {
namespace detail {

/// Collects every name that some formulas can come to read, whichever columns a profile has.
class name_gatherer {
 public:
  name_gatherer(const catalog_model& model, const schema_info* schema)
      : model_{&model}, archs_{schema != nullptr ? model.arch_of(schema) : every_arch} {}

  void add(const postfix& formula) {
    for (const instruction& at : formula.code) {
      if (at.code == op::variable) add_variable(at.name);
      if (at.code != op::name || (at.is_key() && add_key(at.name))) continue;
      names_.number_of(at.subscript == no_subscript ? at.name : at.name + "[all]");
    }
  }

  /// Tells whether one of them is the roofline's.
  bool add_tables(std::span<const placed_table> tables) {
    for (const placed_table& table : tables) {
      for (const placed_row& row : table.rows) {
        add_keys(row.spec->keys);
        for (const written_cell& cell : row.spec->cells) add(cell.formula);
      }
    }
    return std::ranges::any_of(tables,
                               [](auto& table) { return table.spec->style == table_style::roofline; });
  }

  /// The roofline and the rules, neither of which is planned without the other.
  void add_kernel_findings() {
    for (const roofline_facts& facts : rooflines) {
      add_key(facts.flops);
      for (const memory_level& level : facts.levels) add_resource(level.resource);
      for (const arithmetic_pipeline& pipeline : facts.pipelines) add_resource(pipeline.resource);
    }
    for (const definition& figure : model_->figures) add_definition(figure);
    for (const rule_spec& rule : model_->rules) {
      add(rule.condition);
      add(rule.gain);
      add_keys(rule.shown);
      for (const remedy_spec& remedy : rule.remedies) add(remedy.condition);
    }
    for (const sheet_spec& sheet : model_->sheets) {
      for (const row_spec& row : sheet.rows) add_keys(row.keys);
    }
    for (const cause_spec& cause : model_->causes) {
      add_key(cause.key);
      add(cause.weight);
    }
  }

  /// With what the doubts about them read.
  std::vector<std::string> finish() && {
    name_pool read;
    for (const std::string& name : names_.names()) read.number_of(counter_stem(name));
    for (const doubt_spec& doubt : model_->doubts) {
      if (!read.find(folded_name(doubt.counter))) continue;
      add(doubt.condition);
      add(doubt.shown);
    }
    std::vector<std::string> names = names_.names();
    std::ranges::sort(names);
    return names;
  }

 private:
  bool add_key(std::string_view key) {
    const definition* const entry = model_->find(key);
    if (entry != nullptr) add_definition(*entry);
    return entry != nullptr;
  }

  void add_keys(std::span<const std::string> keys) {
    for (const std::string& key : keys) add_key(key);
  }

  void add_resource(const roofline_resource& resource) {
    add_key(resource.work);
    add_key(resource.theoretical);
  }

  void add_definition(const definition& entry) {
    if (!seen_.insert(&entry).second) return;
    for (const std::vector<clause>* clauses : {&entry.formulas, &entry.peaks}) {
      for (const clause& each : *clauses) {
        if ((each.archs & archs_) != 0) add(each.formula);
      }
    }
    for (const stand_in& each : entry.stand_ins) add(each.formula);
  }

  void add_variable(std::string_view name) {
    for (const builtin_variable& each : builtin_variables) {
      if (each.name == name && seen_.insert(&each).second) add(to_postfix(each.steps));
    }
  }

  const catalog_model* model_;
  arch_set archs_;
  std::unordered_set<const void*> seen_;
  name_pool names_;
};

/// On every arch that has the blocks, and on none, if `schema` is null.
inline std::vector<placed_table> tables_on_any(const catalog_model& model, const schema_info* schema,
                                               std::span<const std::string> blocks) {
  // Only a block such as 18.1.5 needs the rows of all channels.
  const bool may_name_channel = std::ranges::any_of(blocks, [](const std::string& block) {
    return block.ends_with(']') || std::ranges::count(block, '.') > 1;
  });
  std::vector<const schema_info*> candidates{schema};
  if (schema == nullptr) candidates.insert(candidates.end(), model.schemas.begin(), model.schemas.end());
  std::vector<placed_table> tables;
  for (const schema_info* each : candidates) {
    try {
      std::ranges::move(lay_out(model, each, blocks, may_name_channel ? max_channels : 1),
                        std::back_inserter(tables));
    } catch (const error&) {
      continue;  // It is for the report to refuse a block.
    }
  }
  return tables;
}

}  // namespace detail

WAVEMETER_INLINE counter_needs needs_of(const analyze_options& options, std::string_view arch) {
  const detail::catalog_model& model = detail::model_or_builtin(options.metrics);
  const schema_info* const schema = find_schema(arch);
  detail::name_gatherer names{model, schema};
  std::vector<std::string> blocks = options.blocks;
  counter_needs needs{.all_up_to = detail::most_listed_counters(model, blocks)};
  const bool has_panels = !blocks.empty() || options.blocks.empty();
  const bool has_roofline = has_panels && names.add_tables(detail::tables_on_any(model, schema, blocks));
  if (has_roofline || options.for_comparison || detail::asks_for_advice(options.blocks))
    names.add_kernel_findings();
  if (!options.sort.empty()) names.add(code_of(runtime(options.sort)));
  needs.names = std::move(names).finish();
  return needs;
}

WAVEMETER_INLINE counter_needs needs_of(std::span<const any_formula> formulas, std::string_view arch,
                                        const catalog* metrics) {
  detail::name_gatherer names{detail::model_or_builtin(metrics), find_schema(arch)};
  for (const any_formula& formula : formulas) names.add(code_of(formula));
  return {.names = std::move(names).finish()};
}

}  // namespace wavemeter
