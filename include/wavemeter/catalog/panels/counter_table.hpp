#pragma once

#include <wavemeter/catalog/definitions/model.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/eval/compile/program_builder.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// Which counters a report lists, in the table after the system's. Someone who picked a few counters by hand
/// wants to see them, whether or not a metric uses them.
struct counter_choice {
  /// Null if the catalogue has no place for the table.
  const panel_spec* panel = nullptr;
  /// The columns that are listed, by the number of their row.
  std::map<std::size_t, column_id> rows{};
  /// The blocks that are left for the panels. Nothing if they were all about this table, since no blocks mean
  /// all panels.
  std::optional<std::vector<std::string>> other_blocks{};
};

/// Few counters are listed with their panel, and any number when a block names the table or its rows. Those
/// in `unreadable` leave gaps.
counter_choice choose_counters(const catalog_model& model, const column_index& columns,
                               std::span<const std::string> blocks, std::span<const column_id> unreadable);

/// How many counters a profile may have for `blocks` to list them. Removes the blocks that name the table.
std::size_t most_listed_counters(const catalog_model& model, std::vector<std::string>& blocks);

/// A warning for each of the chosen columns that has a cell which is not a number.
std::map<column_id, std::string> unreadable_counters(const counter_choice& choice,
                                                     const selection& dispatches);

class counter_table {
 public:
  /// Asks `code` for the cells.
  counter_table(program_builder& code, const counter_choice& choice);

  [[nodiscard]] const report_table& blank() const { return table_; }
  [[nodiscard]] std::size_t first_output() const { return first_output_; }
  void make_room(std::size_t groups) { table_.values.resize(groups * cells()); }

  /// Threads may fill different groups at the same time.
  void fill(std::size_t group, std::span<const result> outputs);

  void move_into(report& found) &&;

 private:
  [[nodiscard]] std::size_t cells() const { return table_.rows.size() * table_.columns.size(); }

  report_table table_;
  unsigned panel_;
  std::size_t first_output_ = 0;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/panels/counter_table.ipp>
#endif
