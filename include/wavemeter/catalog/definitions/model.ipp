#pragma once

#include <wavemeter/catalog/definitions/model.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE bool differs_by_arch(const std::vector<clause>& clauses) {
  return std::ranges::count(clauses, false, &clause::is_of_other_family) > 1;
}

WAVEMETER_INLINE const postfix* clause_for(const std::vector<clause>& clauses, arch_set arch) {
  if (arch == other_arch && differs_by_arch(clauses)) return nullptr;
  for (const clause& candidate : clauses) {
    if ((candidate.archs & arch) != 0) return &candidate.formula;
  }
  return nullptr;
}

WAVEMETER_INLINE catalog_model::catalog_model(std::vector<const schema_info*> archs)
    : schemas{std::move(archs)} {
  constexpr std::size_t expected_names = 1024;
  counter_archs_.reserve(expected_names);
  entry_index_.reserve(expected_names);
  for (std::size_t i = 0; i < schemas.size(); ++i) {
    for (const counter_info& counter : schemas[i]->counters) {
      auto entry = counter_archs_.find(counter.name);
      if (entry == counter_archs_.end()) entry = counter_archs_.emplace(counter.name, other_arch).first;
      entry->second |= arch_set{1} << i;
    }
  }
}

WAVEMETER_INLINE arch_set catalog_model::arch_of(const schema_info* schema) const {
  if (const auto same = std::ranges::find(schemas, schema); same != schemas.end())
    return arch_set{1} << (same - schemas.begin());
  for (std::size_t i = 0; schema != nullptr && i < schemas.size(); ++i) {
    if (schemas[i]->name == schema->name) return arch_set{1} << i;
  }
  return other_arch;
}

WAVEMETER_INLINE arch_set catalog_model::first_family() const {
  arch_set archs = 0;
  for (std::size_t i = 0; i < schemas.size(); ++i) {
    if (schemas[i]->family == schemas.front()->family) archs |= arch_set{1} << i;
  }
  return archs;
}

WAVEMETER_INLINE const definition* catalog_model::find(std::string_view key) const {
  const auto found = entry_index_.find(key);
  return found != entry_index_.end() ? &entries[found->second] : nullptr;
}

WAVEMETER_INLINE const definition* catalog_model::find_figure(std::string_view key) const {
  const auto found = figure_index.find(key);
  return found != figure_index.end() ? &figures[found->second] : nullptr;
}

WAVEMETER_INLINE direction catalog_model::direction_of(std::string_view key) const {
  const auto found = directions.find(key);
  return found != directions.end() ? found->second.better : direction::neither;
}

WAVEMETER_INLINE arch_set catalog_model::archs_with(std::string_view counter) const {
  if (const listed_spelling spelt{counter}; !spelt.prefix.empty()) return archs_with(spelt.whole());
  auto found = counter_archs_.find(without_sum_suffix(counter));
  if (found == counter_archs_.end()) found = counter_archs_.find(counter);
  return found != counter_archs_.end() ? found->second : 0;
}

WAVEMETER_INLINE void catalog_model::define(definition entry) {
  if (const definition* first = find(entry.key)) {
    const source_position where = first->where.fault("").where();
    throw entry.where.fault(concat(entry.key, " is already defined, at ", where.file, ':', where.line));
  }
  entry_index_.emplace(entry.key, entries.size());
  entries.push_back(std::move(entry));
}

WAVEMETER_INLINE void catalog_model::rename_entry(std::string_view key, const std::string& other) {
  const auto found = entry_index_.find(key);
  const std::size_t index = found->second;
  entry_index_.erase(found);
  entry_index_.emplace(other, index);
  entries[index].key = other;
}

WAVEMETER_INLINE panel_spec& catalog_model::panel_named(unsigned number, const std::string& title) {
  for (auto [each, end] = panels.equal_range(number); each != end; ++each) {
    if (each->second.title == title) return each->second;
  }
  return panels.emplace(number, panel_spec{number, title})->second;
}

WAVEMETER_INLINE bool catalog_model::add_table(panel_spec& panel, table_spec table) {
  std::vector<table_spec>& tables = panel.tables;
  const auto clashes = [&](const table_spec& other) {
    return other.number == table.number && (other.archs & table.archs) != 0;
  };
  for (auto [each, end] = panels.equal_range(panel.number); each != end; ++each) {
    if (std::ranges::any_of(each->second.tables, clashes)) return false;
  }
  const auto later = std::find_if(tables.begin(), tables.end(),
                                  [&](const table_spec& other) { return other.number > table.number; });
  tables.insert(later, std::move(table));
  return true;
}

/// By entry: the archs on which some row shows it.
inline std::vector<arch_set> archs_showing(const catalog_model& model) {
  std::vector<arch_set> shown(model.entries.size());
  for (const auto& [number, panel] : model.panels) {
    for (const table_spec& table : panel.tables) {
      for (const row_spec& row : table.rows) {
        for (const std::string& key : row.keys) {
          const definition* const entry = model.find(key);
          if (entry != nullptr)
            shown[static_cast<std::size_t>(entry - model.entries.data())] |= table.archs & row.archs;
        }
      }
    }
  }
  return shown;
}

WAVEMETER_INLINE void catalog_model::place_other_metrics() {
  panels.erase(other_metrics_panel);
  const std::vector<arch_set> shown = archs_showing(*this);
  std::vector<table_spec> tables;
  const auto add = [&](const std::string& title) {
    tables.push_back(
        {.number = static_cast<unsigned>(tables.size() + 1),
         .title = title,
         .columns = {{"Avg", statistic::avg}, {"Min", statistic::min}, {"Max", statistic::max}}});
  };
  add("Your Metrics");
  add("Built-in Metrics");
  tables.back().rows.reserve(builtin_entries);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const definition& entry = entries[i];
    if (!entry.is_metric || (entry.available & ~shown[i]) == 0) continue;
    const bool is_builtin = i < builtin_entries;
    if (entry.per_channel) add(entry.key);
    table_spec& table = entry.per_channel ? tables.back() : tables[is_builtin ? 1 : 0];
    table.rows.push_back({.name = entry.per_channel ? std::string{channel_placeholder} : entry.key,
                          .archs = ~shown[i],
                          .keys = {entry.key},
                          .each_channel = entry.per_channel,
                          .on_request = is_builtin});
  }
  panel_named(other_metrics_panel, "Other Metrics").tables = std::move(tables);
}

WAVEMETER_INLINE void catalog_model::declare_column(std::string_view name) {
  arch_set& having = counter_archs_[std::string{name}];
  if ((having & first_family()) == 0) having = every_arch;
}

WAVEMETER_INLINE key_meaning catalog_model::meaning(const definition& entry, arch_set arch) {
  return {.known = true,
          .formula = (entry.available & arch) != 0 ? clause_for(entry.formulas, arch) : nullptr,
          .is_metric = entry.is_metric,
          .per_channel = entry.per_channel,
          .has_extras = !entry.cautions.empty() || !entry.stand_ins.empty(),
          .unit = entry.unit};
}

WAVEMETER_INLINE key_meaning catalog_model::meaning(std::string_view key, const schema_info* schema) const {
  const definition* const entry = find(key);
  return entry != nullptr ? meaning(*entry, arch_of(schema)) : key_meaning{};
}

WAVEMETER_INLINE key_extras catalog_model::extras(std::string_view key, const schema_info* schema) const {
  const auto on_arch = [arch = arch_of(schema)](const std::vector<caution_clause>& clauses) {
    caution_list found;
    for (const caution_clause& each : clauses) {
      if ((each.archs & arch) != 0) found.push_back(&each);
    }
    return found;
  };
  const definition& entry = *find(key);
  key_extras found{on_arch(entry.cautions)};
  for (const stand_in& each : entry.stand_ins)
    found.stand_ins.emplace_back(&each.formula, on_arch(each.cautions));
  return found;
}

WAVEMETER_INLINE void catalog_model::offer_keys(nearest_name& nearest) const {
  for (const definition& entry : entries) nearest.consider(entry.key);
}

}  // namespace wavemeter::detail
