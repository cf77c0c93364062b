#pragma once

#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/ext/database.hpp>
#include <wavemeter/ext/database/database_file.hpp>
#include <wavemeter/suite/keyed_cells.hpp>
#include <wavemeter/suite/workloads.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

namespace wavemeter {
namespace detail {

inline std::string json_numbers(std::span<const double> values) {
  std::string text = "[";
  for (const double value : values) text.append(std::isfinite(value) ? exact_number(value) : "null") += ',';
  text.back() = ']';
  return text;
}

/// Writes the parts of one workload, within the file's transaction.
class workload_writer {
 public:
  workload_writer(database_file& file, const selection& dispatches)
      : file_{file}, data_{table_of(dispatches.profile())} {
    rows_of(dispatches).for_each([this](row_index row) { rows_.push_back(row); });
    std::sort(rows_.begin(), rows_.end());
  }

  void write(const std::string& name, const store_options& options, const report& by_kernel) {
    const system_info& system = data_.system();
    file_
        .prepare(
            "INSERT INTO stored_workload (name, team, source, gpu_arch, gpu_model, schema, normalization, "
            "averaging, imported_by, dispatches) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            name, options.team, data_.name(), system.gpu_arch, system.gpu_model,
            data_.schema() != nullptr ? data_.schema()->name : "", name_of(options.per),
            name_of(options.average), "wavemeter " WAVEMETER_VERSION, rows_.size())
        .run();
    id_ = file_.last_row_id();
    write_system(system);
    write_texts("stored_warning", data_.warnings());
    write_ceilings();
    write_dispatches();
    write_counters(options.run);
    write_metrics(by_kernel);
  }

 private:
  void write_texts(std::string_view table_name, std::span<const std::string> texts) {
    sqlite_statement insert = file_.prepare(fmt::format("INSERT INTO {} VALUES (?, ?, ?)", table_name));
    for (std::size_t i = 0; i < texts.size(); ++i) bind_all(insert, id_, i, texts[i]).run();
  }

  void write_system(const system_info& system) {
    sqlite_statement insert = file_.prepare("INSERT INTO stored_system VALUES (?, ?, ?, ?)");
    int position = 0;
    for (const spec_field& field : spec_fields) {
      if (const auto& value = system.*field.member)
        bind_all(insert, id_, position++, field.name, *value).run();
    }
    for (const auto& [field, text] : system.details) bind_all(insert, id_, position++, field, text).run();
  }

  void write_ceilings() {
    sqlite_statement insert = file_.prepare("INSERT INTO stored_ceiling VALUES (?, ?, ?, ?, ?)");
    int position = 0;
    for (const measured_ceilings& device : data_.ceilings()) {
      for (const auto& [name, value] : device.values)
        bind_all(insert, id_, position, device.device, name, value).run();
      ++position;
    }
  }

  /// Writes those of `names` that the rows use, in their order, and returns where each went.
  std::vector<std::size_t> write_used(std::string_view table_name, std::span<const std::string> names,
                                      auto index_of) {
    std::vector<bool> is_used(names.size());
    for (const row_index row : rows_) is_used[index_of(row)] = true;
    std::vector<std::size_t> places;
    std::vector<std::string> used;
    for (std::size_t i = 0; i < names.size(); ++i) {
      places.push_back(used.size());
      if (is_used[i]) used.push_back(names[i]);
    }
    write_texts(table_name, used);
    return places;
  }

  void write_dispatches() {
    const auto kernel_of = [this](row_index row) { return data_.kernel(row).value; };
    const auto node_of = [this](row_index row) { return data_.node(row); };
    kernel_places_ = write_used("stored_kernel", data_.kernel_names(), kernel_of);
    const std::vector<std::size_t> node_places = write_used("stored_node", data_.node_names(), node_of);
    const std::array shown{data_.durations(), data_.values("Grid_Size"), data_.values("Workgroup_Size")};

    sqlite_statement insert = file_.prepare("INSERT INTO stored_dispatch VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    std::size_t position = 0;
    for (const row_index row : rows_) {
      const auto value = [&](std::size_t i) {
        return shown.at(i).empty() ? missing_value : shown.at(i)[row];
      };
      bind_all(insert, id_, position++, data_.id(row).value, kernel_places_[kernel_of(row)],
               data_.gpu(row).value, node_places[node_of(row)], value(0), value(1), value(2))
          .run();
    }
  }

  /// Appends those of `columns` that hold numbers. Profiles also have columns of addresses and text, which
  /// show only when they are read.
  void find_numeric(std::span<const column_id> columns, std::vector<column_id>& out) const {
    try {
      std::vector<const double*> values(columns.size());
      if (!rows_.empty()) data_.source().open(columns)->read({.rows = std::span{rows_}.first(1)}, values);
      out.insert(out.end(), columns.begin(), columns.end());
    } catch (const error&) {
      if (columns.size() > 1) {
        find_numeric(columns.first(columns.size() / 2), out);
        find_numeric(columns.subspan(columns.size() / 2), out);
      } else if (columns.empty() || is_counter(data_.columns().columns()[columns.front()].name)) {
        throw;
      }
    }
  }

  [[nodiscard]] bool is_counter(std::string_view name) const {
    return data_.schema() != nullptr &&
           find_counter(*data_.schema(), name.substr(0, name.find('['))) != nullptr;
  }

  void write_counters(const execution& run) {
    const std::span<const column_info> columns = data_.columns().columns();
    std::vector<column_id> all(columns.size());
    std::iota(all.begin(), all.end(), 0U);
    std::erase_if(all, [&](column_id id) { return columns[id].is_label; });
    std::vector<column_id> ids;
    find_numeric(all, ids);
    sqlite_statement insert = file_.prepare("INSERT INTO stored_counter VALUES (?, ?, ?, ?, ?)");
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const column_info& column = columns[ids[i]];
      // The view of counters leaves out repeats, and so the markers of multiplexed sets.
      const bool is_repeat =
          data_.columns().find(column.name) != ids[i] || column.name.starts_with(set_marker_prefix);
      bind_all(insert, id_, i, column.name, column.pass, is_repeat).run();
    }

    insert = file_.prepare("INSERT INTO stored_values VALUES (?, ?, ?, ?)");
    const auto reader = data_.source().open(ids);
    std::vector<const double*> values(ids.size());
    const bool is_whole =
        rows_.size() == data_.size() && std::adjacent_find(rows_.begin(), rows_.end()) == rows_.end();
    for (std::size_t first = 0; first < rows_.size(); first += block_rows) {
      const std::size_t count = std::min(block_rows, rows_.size() - first);
      reader->read({.rows = std::span{rows_}.subspan(first, count), .consecutive = is_whole}, values);
      for (std::size_t i = 0; i < ids.size(); ++i)
        bind_all(insert, id_, i, first, json_numbers({values[i], count})).run();
      if (run.progress) run.progress(static_cast<double>(first + count) / static_cast<double>(rows_.size()));
    }
  }

  void write_metrics(const report& by_kernel) {
    std::unordered_map<std::string_view, std::size_t> kernel_named;
    for (std::size_t i = 0; i < kernel_places_.size(); ++i)
      kernel_named[data_.kernel_names()[i]] = kernel_places_[i];
    std::vector<std::size_t> kernels;
    kernels.reserve(by_kernel.groups.size());
    for (const report_group& group : by_kernel.groups) kernels.push_back(kernel_named.at(group.name));

    sqlite_statement insert_metric = file_.prepare("INSERT INTO stored_metric VALUES (?, ?, ?, ?, ?, ?, ?)");
    sqlite_statement insert_result = file_.prepare("INSERT INTO stored_result VALUES (?, ?, ?, ?)");
    std::size_t position = 0;
    for (const keyed_cell& cell : keyed_cells(by_kernel)) {
      if (!holds_metrics(cell.table->style) || cell.table->per_channel) continue;
      const report_row& row = cell.table->rows[cell.row];
      const std::string& column_unit = cell.table->columns[cell.column].unit;
      bind_all(insert_metric, id_, position, cell.key, cell.shows, row.id, row.name,
               column_unit.empty() ? row.unit : column_unit)
          .run();
      for (std::size_t group = 0; group < kernels.size(); ++group) {
        const result& value = cell.table->at(cell.row, cell.column, group);
        if (value) bind_all(insert_result, id_, position, kernels[group], *value).run();
      }
      ++position;
    }
  }

  database_file& file_;
  const table& data_;
  /// In launch order.
  std::vector<row_index> rows_;
  std::int64_t id_ = 0;
  /// By `kernel_id`.
  std::vector<std::size_t> kernel_places_;
};

}  // namespace detail

WAVEMETER_INLINE std::string default_workload_name(const any_profile& profile) {
  return profile.name().empty() ? std::string{} : detail::workload_name(profile.name());
}

WAVEMETER_INLINE std::string store_workload(const std::filesystem::path& database,
                                            const selection& dispatches, const store_options& options) {
  std::string name = options.name.empty() ? default_workload_name(dispatches.profile()) : options.name;
  if (name.empty()) throw error{"a workload needs a name to be stored under", error_kind::usage};
  // Before the transaction, so that other writers do not wait for it.
  const report by_kernel = analyze(dispatches, {.per = options.per,
                                                .average = options.average,
                                                .by = grouping::kernel,
                                                .metrics = options.metrics,
                                                .run = options.run});

  detail::database_file file{database, detail::database_access::create};
  if (const auto existing = file.find(name)) {
    if (!options.replace) {
      throw file.fault(fmt::format("a workload named {} exists; --replace replaces it", name));
    }
    file.erase(*existing);
  }
  detail::workload_writer{file, dispatches}.write(name, options, by_kernel);
  file.execute("COMMIT");
  return name;
}

}  // namespace wavemeter
