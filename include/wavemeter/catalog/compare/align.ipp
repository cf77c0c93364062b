#pragma once

#include <wavemeter/catalog/compare/align.hpp>
#include <wavemeter/core/text.hpp>

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

/// Finds the cells of a report by what they show, since ids differ between archs.
class cell_finder {
 public:
  struct place {
    const report_table* table;
    std::size_t row;
    std::size_t column;
  };

  void add(const report_table& table, std::size_t row) {
    for (std::size_t column = 0; column < table.columns.size(); ++column)
      places_.try_emplace(identity(table, table.rows[row], column), place{&table, row, column});
  }

  /// The cell that shows what this one of another report does, or null.
  [[nodiscard]] const place* find(const report_table& table, const report_row& row,
                                  std::size_t column) const {
    const auto found = places_.find(identity(table, row, column));
    return found != places_.end() ? &found->second : nullptr;
  }

  /// A key and a statistic. Kernels, system fields and the rows of AMD's panel files have only names.
  static std::string identity(const report_table& table, const report_row& row, std::size_t column) {
    const report_column& shown = table.columns[column];
    if (!row.key_in(column).empty()) return concat(row.key_in(column), '\n', static_cast<int>(shown.shows));
    return concat(table.id, '\n', row.name, '\n', shown.title);
  }

 private:
  std::unordered_map<std::string, place> places_;
};

/// Adds the rows of `table` that show something which `shared`, the table of the same id, does not.
inline void add_new_rows(report_table& shared, const report_table& table) {
  if (shared.columns.size() != table.columns.size() || shared.columns.empty()) return;
  cell_finder known;
  for (std::size_t row = 0; row < shared.rows.size(); ++row) known.add(shared, row);
  for (const report_row& row : table.rows) {
    if (known.find(table, row, 0) != nullptr) continue;
    // Its own id may be that of another row in the baseline.
    shared.rows.push_back(row);
    shared.rows.back().id = table.id;
  }
}

/// The tables of all the runs, without values.
inline std::vector<report_table> shared_tables(std::span<const report> runs) {
  std::vector<report_table> tables;
  for (const report& run : runs) {
    auto next = tables.begin();
    for (const report_table& table : run.tables) {
      if (table.style == table_style::dispatch_list || is_annotation(table.style)) continue;
      auto same =
          std::find_if(tables.begin(), tables.end(), [&](const auto& each) { return each.id == table.id; });
      if (same != tables.end()) {
        add_new_rows(*same, table);
      } else {
        same = tables.insert(next, table);
        same->values = {};
        same->spreads = {};
      }
      next = same + 1;
    }
  }
  return tables;
}

inline std::vector<report_group> shared_groups(std::span<const report> runs) {
  std::vector<report_group> groups;
  std::unordered_map<std::string_view, bool> seen;
  for (const report& run : runs) {
    for (const report_group& group : run.groups) {
      if (seen.try_emplace(group.name).second) groups.push_back({.name = group.name});
    }
  }
  return groups;
}

/// Puts one run's values into the shared tables and groups.
class run_aligner {
 public:
  run_aligner(const report& run, std::vector<report_group> groups) : run_{&run}, groups_{std::move(groups)} {
    for (const report_table& table : run.tables) {
      for (std::size_t row = 0; row < table.rows.size(); ++row) cells_.add(table, row);
    }
    std::unordered_map<std::string_view, std::size_t> by_name;
    for (std::size_t i = 0; i < run.groups.size(); ++i) by_name.try_emplace(run.groups[i].name, i);
    for (report_group& group : groups_) {
      const auto own = by_name.find(group.name);
      own_groups_.push_back(own != by_name.end() ? std::optional{own->second} : std::nullopt);
      if (own != by_name.end()) group = run.groups[own->second];
    }
  }

  [[nodiscard]] report aligned(std::vector<report_table> tables) const {
    for (report_table& table : tables) fill(table);
    return {.run = run_->run,
            .system = run_->system,
            .per = run_->per,
            .average = run_->average,
            .by = run_->by,
            .dispatches = run_->dispatches,
            .kernels = run_->kernels,
            .groups = groups_,
            .tables = std::move(tables),
            .roofline = run_->roofline,
            .warnings = run_->warnings,
            .time = run_->time,
            .better = run_->better,
            .timings = run_->timings,
            .kernel_names = run_->kernel_names};
  }

 private:
  void fill(report_table& table) const {
    const std::size_t cells = table.rows.size() * table.columns.size();
    const std::size_t groups = table.grouped ? groups_.size() : 1;
    table.values.assign(cells * groups, absent_);
    for (std::size_t cell = 0; cell < cells; ++cell) {
      report_row& row = table.rows[cell / table.columns.size()];
      const std::size_t column = cell % table.columns.size();
      const cell_finder::place* own = cells_.find(table, row, column);
      const std::string_view text = own != nullptr ? own->table->rows[own->row].text_in(own->column) : "";
      if (!text.empty() || !row.text.empty()) {
        row.text.resize(table.columns.size());
        row.text[column] = text;
      }
      for (std::size_t group = 0; own != nullptr && group < groups; ++group) {
        if (table.grouped && !own_groups_[group]) continue;
        const std::size_t from =
            own->table->index_of(own->row, own->column, table.grouped ? *own_groups_[group] : 0);
        table.values[group * cells + cell] = own->table->values[from];
        if (own->table->spreads.empty()) continue;
        table.spreads.resize(table.values.size(), missing_value);
        table.spreads[group * cells + cell] = own->table->spreads[from];
      }
    }
  }

  const report* run_;
  std::vector<report_group> groups_;
  /// For each shared group, its index in the run.
  std::vector<std::optional<std::size_t>> own_groups_;
  cell_finder cells_;
  result absent_{missing_value, make_remark(missing_cause::no_value, "not in this run's report")};
};

WAVEMETER_INLINE std::vector<report> align(std::span<const report> runs) {
  const std::vector<report_table> tables = shared_tables(runs);
  const std::vector<report_group> groups = shared_groups(runs);
  std::vector<report> out;
  for (const report& run : runs) out.push_back(run_aligner{run, groups}.aligned(tables));
  return out;
}

}  // namespace wavemeter::detail
