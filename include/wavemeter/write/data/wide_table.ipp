#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/write/data/report_files.hpp>
#include <wavemeter/write/data/write_pieces.hpp>
#include <wavemeter/write/escape.hpp>

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

/// The metrics of some reports as columns: each key once, with its average where a table has that.
class metric_columns {
 public:
  struct cell {
    /// Its place in the report, unless the report lacks the metric.
    std::optional<std::size_t> table{};
    std::size_t row = 0;
    std::size_t column = 0;
  };

  std::vector<std::string> names;
  /// By report, then by name.
  std::vector<std::vector<cell>> cells;

  explicit metric_columns(std::span<const report> reports) {
    for (const report& found : reports) {
      cells.emplace_back();
      for (std::size_t i = 0; i < found.tables.size(); ++i) {
        if (found.tables[i].grouped) add(found.tables[i], i);
      }
    }
    for (std::vector<cell>& of_report : cells) of_report.resize(names.size());
  }

 private:
  void add(const report_table& table, std::size_t index) {
    const std::vector<std::size_t> main = main_columns(table);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      for (const std::size_t column : main) {
        const report_column& shown = table.columns[column];
        // The rows of AMD's panel files have no keys.
        const std::string_view key = table.rows[row].key_in(column);
        std::string name{key.empty() ? table.rows[row].id : key};
        const bool is_plain = shown.role == column_kind::average && (!key.empty() || main.size() == 1);
        if (!is_plain) name += concat(' ', shown.title);
        const auto [place, is_new] = places_.try_emplace(name, names.size());
        if (is_new) names.push_back(name);
        cells.back().resize(names.size());
        if (!cells.back()[place->second].table) cells.back()[place->second] = {index, row, column};
      }
    }
  }

  std::unordered_map<std::string, std::size_t> places_;
};

inline std::string wide_labels_header(const report& found) {
  const std::string_view launch = "kernel_id,kernel,grid_size,workgroup_size";
  switch (found.by) {
    case grouping::kernel: return "run,kernel_id,kernel,dispatches";
    case grouping::grid: return concat("run,", launch, ",dispatches");
    case grouping::dispatch:
      return concat("run,node,dispatch_id,gpu_id,", launch, ",duration_", name_of(found.time));
    case grouping::gpu: return "run,gpu_id,dispatches";
    case grouping::node: return "run,node,dispatches";
    case grouping::operator_path: return "run,operator,dispatches";
    default: return "run,dispatches";
  }
}

inline std::string wide_labels(const report& found, const report_group& group) {
  const auto number = [](std::optional<double> value, double unit = 1) {
    return value ? exact_number(*value / unit) : "";
  };
  if (found.by == grouping::none) return concat(group.dispatches);
  if (found.by == grouping::kernel)
    return concat(group.kernel ? concat(group.kernel->value) : "", ',', csv_field(group.name), ',',
                  group.dispatches);
  if (found.by == grouping::gpu || found.by == grouping::node || found.by == grouping::operator_path)
    return concat(csv_field(group.name), ',', group.dispatches);
  if (!group.launch)
    throw error{concat("the group ", group.name, " does not say what was launched"), error_kind::usage};

  const group_launch& launch = *group.launch;
  const std::string shape =
      concat(launch.kernel.value, ',', csv_field(found.kernel_names.at(launch.kernel.value)), ',',
             number(launch.grid_size), ',', number(launch.workgroup_size));
  if (!launch.dispatch || !launch.gpu) return concat(shape, ',', group.dispatches);
  return concat(csv_field(launch.node), ',', launch.dispatch->value, ',', launch.gpu->value, ',', shape, ',',
                number(launch.duration, nanoseconds_in(found.time)));
}

/// `tables` have the values of so many of the report's groups, from `first` on.
inline void write_wide_rows(const report& found, std::span<const report_table> tables, std::size_t first,
                            std::size_t groups, std::span<const metric_columns::cell> cells,
                            const text_sink& write, unsigned threads) {
  // A line's labels count as a hundred values, since a kernel's name may be long.
  const std::size_t piece_lines = 1 + 8192 / (cells.size() + 100);
  const std::string run = csv_field(found.run);
  const auto add_line = [&](std::size_t group, part_buffer& out) {
    out.add(std::string_view{run}, ',', std::string_view{wide_labels(found, found.groups[first + group])});
    for (const auto& [table, row, column] : cells) {
      out.add(',');
      if (table && tables[*table].at(row, column, group)) out.add(*tables[*table].at(row, column, group));
    }
    out.add('\n');
  };
  write_pieces(groups, piece_lines, threads, write,
               [&](std::size_t group, std::size_t end, unsigned, part_buffer& out) {
                 for (; group < end; ++group) add_line(group, out);
               });
}

WAVEMETER_INLINE void stream_wide_csv(std::span<const report> reports, const spooled_cells* spooled,
                                      const text_sink& write, unsigned threads) {
  if (reports.empty()) return;
  for (const report& found : reports) {
    if (found.by != reports[0].by || found.time != reports[0].time)
      throw error{"the reports of one table need the same grouping and unit of time", error_kind::usage};
  }
  const metric_columns columns{reports};
  std::string line = wide_labels_header(reports[0]);
  for (const std::string& name : columns.names) line += ',' + csv_field(name);
  write(line += '\n');
  if (spooled == nullptr) {
    for (std::size_t run = 0; run < reports.size(); ++run)
      write_wide_rows(reports[run], reports[run].tables, 0, reports[run].groups.size(), columns.cells[run],
                      write, threads);
    return;
  }
  std::vector<report_table> tables = reports[0].tables;
  for (std::size_t batch = 0; batch < spooled->batches(); ++batch) {
    parallel_for(tables.size(), threads, [&](std::size_t index, unsigned) {
      if (tables[index].grouped) spooled->fill(tables[index], batch);
    });
    write_wide_rows(reports[0], tables, spooled->first_group(batch), spooled->groups_in(batch),
                    columns.cells[0], write, threads);
  }
}

}  // namespace wavemeter::detail
