#pragma once

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/compare/align.hpp>
#include <wavemeter/core/add_once.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/write/data/json_change.hpp>
#include <wavemeter/write/data/json_writer.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/document/sheets.hpp>
#include <wavemeter/write/html/page_data.hpp>
#include <wavemeter/write/json.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// One report of each run, aligned so that the script finds a cell at the same place in all.
class page_reports {
 public:
  page_reports(std::span<const survey> runs, report survey::* part) {
    comparison compared;
    for (const survey& run : runs) compared.aligned.push_back(run.*part);
    if (runs.size() > 1) {
      compared.aligned = align(compared.aligned);
      find_changes(compared);
    }
    aligned_ = std::move(compared.aligned);
    for (change& each : compared.changes) changes_[{each.run, each.group}].push_back(std::move(each));
  }

  void write(json_writer& json, std::size_t run) const {
    const report& found = aligned_[run];
    json.key("report").raw(to_json(found));
    json.key("layouts").objects(found.tables, [&](const report_table& table) {
      const std::size_t groups = table.grouped ? found.groups.size() : 1;
      write_layout(json, table, groups);
      if (run == 0 || !table.grouped) return;
      const report_table& base =
          aligned_.front().tables[static_cast<std::size_t>(&table - found.tables.data())];
      json.key("percents").array([&] {
        for (std::size_t group = 0; group < groups; ++group)
          json.array([&] { write_percents(json, base, table, group); });
      });
    });
    json.key("leading_changes").array([&] {
      for (const report_group& group : found.groups) write_leading_changes(json, run, group.name);
    });
  }

 private:
  /// Indexed by `column_kind`.
  static constexpr std::array<std::string_view, 6> role_names{"other", "average", "middle",
                                                              "count", "share",   "aside"};

  static std::vector<std::size_t> rows_where(const report_table& table, auto holds) {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      if (holds(row)) rows.push_back(row);
    }
    return rows;
  }

  /// By group; one list stands for all if they are equal, as they nearly always are.
  static std::vector<std::vector<std::size_t>> hidden_rows(const report_table& table, std::size_t groups) {
    std::vector<std::vector<std::size_t>> hidden(groups);
    for (std::size_t group = 0; group < groups; ++group)
      hidden[group] =
          rows_where(table, [&](std::size_t row) { return !is_worth_showing(table, row, group); });
    if (groups > 1 && std::equal(hidden.begin() + 1, hidden.end(), hidden.begin())) hidden.resize(1);
    return hidden;
  }

  static void write_layout(json_writer& json, const report_table& table, std::size_t groups) {
    json.key("roles").array([&] {
      for (const report_column& column : table.columns)
        json.value(role_names.at(static_cast<std::size_t>(column.role)));
    });
    json.key("main_columns").values(main_columns(table));
    json.key("hidden_rows").array([&] {
      for (const auto& rows : hidden_rows(table, groups)) json.values(rows);
    });
    if (table.style == table_style::memory_chart && !table.columns.empty())
      json.key("share_rows").values(rows_where(table, [&](std::size_t row) {
        return table.is_share(table.rows[row], 0);
      }));
  }

  static void write_percent(json_writer& json, const result& baseline, const result& value) {
    const result percent = percent_change(baseline, value);
    if (!percent && difference(baseline, value).value_or(0) != 0) {
      json.value("from_zero");
    } else {
      json.value(percent);
    }
  }

  static void write_percents(json_writer& json, const report_table& base, const report_table& table,
                             std::size_t group) {
    const std::vector<std::size_t> columns = main_columns(table);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      for (const std::size_t column : columns)
        write_percent(json, base.at(row, column, group), table.at(row, column, group));
    }
  }

  void write_leading_changes(json_writer& json, std::size_t run, const std::string& group) const {
    const auto found = changes_.find({run, group});
    const auto changes = found != changes_.end() ? std::span{found->second} : std::span<const change>{};
    json.objects(leading_changes(changes, table_options{}.listed),
                 [&](const change* each) { write_change(json, *each); });
  }

  std::vector<report> aligned_;
  /// By run and group.
  std::map<std::pair<std::size_t, std::string>, std::vector<change>> changes_;
};

inline std::vector<std::string> page_warnings(const survey& run) {
  std::vector<std::string> warnings;
  for (const auto* said : {&run.warnings, &run.whole.warnings, &run.groups.warnings}) {
    for (const std::string& warning : *said) add_once(warnings, warning);
  }
  return warnings;
}

inline std::vector<std::string> page_notes(const survey& run) {
  std::vector<std::string> notes;
  // The roofline is a figure here, with no cells to carry these.
  for (const report_table& table : run.whole.tables) {
    for (std::size_t i = 0; table.style == table_style::roofline && i < table.values.size(); ++i) {
      if (!table.values[i].note().empty())
        add_once(notes, fmt::format("Roofline: {}", table.values[i].note()));
    }
  }
  launch_span launches;
  for (const report_table& table : run.whole.tables) {
    for (const result& value : table.values) launches.add(value);
  }
  launches.append_to(notes);
  if (run.group_count > run.groups.groups.size()) {
    notes.push_back(fmt::format("The picker holds the first {} of {} groups.", run.groups.groups.size(),
                                run.group_count));
  }
  for (const std::string& line : omissions(run.whole)) notes.push_back(line);
  return notes;
}

WAVEMETER_INLINE std::string page_data(std::span<const survey> runs, unsigned decimals) {
  constexpr unsigned most_decimals = 20;  // Browsers format no more.
  const page_reports wholes{runs, &survey::whole};
  const page_reports groups{runs, &survey::groups};
  json_writer json;
  json.object([&] {
    json.key("decimals").value(std::min(decimals, most_decimals));
    json.key("runs").objects(runs, [&](const survey& run) {
      const auto index = static_cast<std::size_t>(&run - runs.data());
      json.key("summary").value(run_summary(run.whole));
      json.key("warnings").values(page_warnings(run));
      json.key("notes").values(page_notes(run));
      json.key("whole").object([&] { wholes.write(json, index); });
      json.key("groups").object([&] { groups.write(json, index); });
      json.key("advice").raw(to_json(run.advised));
    });
  });
  return json.take();
}

}  // namespace wavemeter::detail
