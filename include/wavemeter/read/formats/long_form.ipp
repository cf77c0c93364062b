#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/read/csv/csv_row.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/long_form.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

struct long_form_builder::process_table {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct dispatch_key {
    std::uint64_t id;
    std::uint32_t kernel;
    std::uint32_t gpu;
    bool operator==(const dispatch_key&) const = default;
  };
  struct key_hash {
    std::size_t operator()(const dispatch_key& key) const {
      return key.id + (std::size_t{key.gpu} << 24U) + (std::size_t{key.kernel} << 40U);
    }
  };
  struct latest_pass {
    std::uint32_t timing;
    double start;
  };
  /// A counter has a column for each pass that collected it.
  struct column {
    std::uint32_t counter = 0;
    std::uint32_t first_timing = 0;
    std::uint32_t last_timing = none;
    std::uint32_t next_of_counter = none;
    std::vector<double> values{};
  };

  std::unordered_map<dispatch_key, row_index, key_hash> rows{};
  std::vector<launch> launches{};
  std::vector<launch_resources> resources{};
  std::vector<latest_pass> latest{};
  std::vector<timing> timings{};
  std::vector<column> columns{};
  std::vector<std::uint32_t> first_of_counter{};
  std::size_t values = 0;
  std::vector<std::pair<row_index, column_id>> blank_cells{};
};

WAVEMETER_INLINE long_form_builder::long_form_builder() = default;
WAVEMETER_INLINE long_form_builder::~long_form_builder() = default;

WAVEMETER_INLINE std::uint32_t long_form_builder::counter_number(std::string_view name) {
  const std::uint32_t number = counter_keys_.number_of(to_upper(name));
  if (number == counter_names_.size()) counter_names_.emplace_back(name);
  if (number >= max_columns)
    throw error{fmt::format("there are more counters than the limit of {}", max_columns)};
  return number;
}

/// Columns are dense, so a small file in which no two dispatches share a counter could fill the memory.
WAVEMETER_INLINE void long_form_builder::claim_cells(std::size_t count) {
  constexpr std::size_t cells_per_value = 64;
  cells_ += count;
  if (cells_ > 16 * mebibyte + cells_per_value * values_) {
    throw error{fmt::format(
        "the dispatches have too few counters in common: the limit is {} empty cells for each value",
        cells_per_value)};
  }
}

WAVEMETER_INLINE void long_form_builder::begin(std::uint64_t process, const launch& dispatch,
                                               const launch_resources& resources) {
  constexpr std::size_t cells_per_process = 256;
  std::unique_ptr<process_table>& slot = processes_[process];
  if (!slot) {
    claim_cells(cells_per_process);
    slot = std::make_unique<process_table>();
  }
  process_table& table = *(current_ = slot.get());
  const auto [entry, is_new] = table.rows.try_emplace({dispatch.id, dispatch.kernel, dispatch.gpu},
                                                      static_cast<row_index>(table.launches.size()));
  if (is_new) {
    table.launches.push_back(dispatch);
    table.resources.push_back(resources);
    table.latest.emplace_back();
  }
  process_table::latest_pass& latest = table.latest[entry->second];
  const auto same = [](double a, double b) { return a == b || (is_missing(a) && is_missing(b)); };
  if (is_new || !same(latest.start, dispatch.start) ||
      !same(table.timings[latest.timing].duration, dispatch.duration)) {
    latest = {static_cast<std::uint32_t>(table.timings.size()), dispatch.start};
    table.timings.push_back({.dispatch = entry->second, .duration = dispatch.duration});
  }
  current_timing_ = latest.timing;
}

WAVEMETER_INLINE void long_form_builder::add(std::uint32_t counter, double value) {
  constexpr std::size_t most_passes = 256;
  process_table& table = *current_;
  const row_index row = table.timings[current_timing_].dispatch;
  ++table.timings[current_timing_].rows;
  ++values_;
  ++table.values;
  if (counter >= table.first_of_counter.size()) {
    claim_cells(counter + 1 - table.first_of_counter.size());
    table.first_of_counter.resize(counter + 1, process_table::none);
  }

  std::uint32_t* link = &table.first_of_counter[counter];
  for (std::size_t passes = 1; *link != process_table::none; ++passes) {
    process_table::column& column = table.columns[*link];
    if (row >= column.values.size() || is_missing(column.values[row])) break;
    if (column.last_timing == current_timing_ || passes == most_passes) {
      throw error{fmt::format(
          "dispatch {} has counter {} twice in one pass; sum its instances, or name them NAME[0], NAME[1]",
          table.launches[row].id, shown_field(counter_names_[counter]))};
    }
    link = &column.next_of_counter;
  }
  const std::uint32_t index = *link = std::min(*link, static_cast<std::uint32_t>(table.columns.size()));
  if (index == table.columns.size()) table.columns.push_back({counter, current_timing_});

  process_table::column& column = table.columns[index];
  column.last_timing = current_timing_;
  if (row > column.values.size()) {
    claim_cells(row - column.values.size());
    column.values.resize(row, missing_value);
  }
  (row == column.values.size() ? column.values.emplace_back() : column.values[row]) = value;
  if (is_missing(value)) table.blank_cells.emplace_back(row, index);
}

WAVEMETER_INLINE pass_data long_form_builder::finish(process_table& table) const {
  const auto any_has = [&](double launch::* field) {
    return std::ranges::any_of(table.launches, [&](const launch& each) { return !is_missing(each.*field); });
  };
  pass_data pass{.has_grid = any_has(&launch::grid),
                 .has_workgroup = any_has(&launch::workgroup),
                 .has_times = any_has(&launch::start) || any_has(&launch::duration)};
  const auto source = std::make_shared<memory_source>();
  for (std::size_t i = 0; i < resource_names.size(); ++i) {
    std::vector<double> values(table.resources.size());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = table.resources[row].at(i);
    if (std::ranges::all_of(values, is_missing)) continue;
    source->own(std::move(values));
    pass.columns.push_back({std::string{resource_names.at(i)}});
  }
  pass.lacks_rows = table.timings.size() == table.launches.size() &&
                    table.values < table.columns.size() * table.launches.size();
  pass.blank_cells = std::move(table.blank_cells);
  for (auto& [row, column] : pass.blank_cells) column += static_cast<column_id>(pass.columns.size());
  // Columns that first appear together, under one pair of timestamps, are of one pass.
  std::unordered_map<std::uint32_t, pass_id> passes;
  for (process_table::column& column : table.columns) {
    column.values.resize(table.launches.size(), missing_value);
    source->own(std::move(column.values));
    const pass_id id =
        passes.try_emplace(column.first_timing, static_cast<pass_id>(passes.size())).first->second;
    pass.columns.push_back({counter_names_[column.counter], id});
  }
  pass.counter_set = counter_set_of(pass.columns);
  pass.repeats_counters =
      !table.columns.empty() && std::ranges::all_of(table.first_of_counter, [&](std::uint32_t first) {
        return first == process_table::none || table.columns[first].next_of_counter != process_table::none;
      });
  pass.source = source;
  pass.launches = std::move(table.launches);
  if (!table.columns.empty()) pass.timings = std::move(table.timings);
  return pass;
}

WAVEMETER_INLINE std::vector<pass_data> long_form_builder::finish() {
  if (processes_.empty()) processes_[0] = std::make_unique<process_table>();
  const auto kernel_names = std::make_shared<const std::vector<std::string>>(kernels_.names());
  std::vector<pass_data> passes;
  for (const auto& [process, table] : processes_) {
    for (const auto& column : table->columns) claim_cells(table->launches.size() - column.values.size());
    pass_data& pass = passes.emplace_back(finish(*table));
    pass.kernel_names = kernel_names;
    if (process >= process_names_.names().size()) continue;
    const process_name& name = process_names_.names()[process];
    if (!name.pid.empty() || !name.guid.empty()) pass.processes = {name};
  }
  name_processes(passes);
  return passes;
}

}  // namespace wavemeter::detail
