#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/csv_row.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/dispatch_index.hpp>
#include <wavemeter/read/formats/long_form.hpp>
#include <wavemeter/read/io/limits.hpp>
#include <wavemeter/read/packed/growing_column.hpp>
#include <wavemeter/read/packed/packed_source.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

struct long_form_builder::process_table {
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  /// A dispatch's first pass has the number of its row, and the later ones count on from this.
  static constexpr std::uint64_t first_later_pass = std::uint64_t{1} << 32U;

  struct latest_pass {
    std::uint64_t number;
    double start;
    double duration;
  };
  /// A counter has a column for each pass that collected it.
  struct column {
    std::uint32_t counter = 0;
    std::uint64_t first_pass = 0;
    std::uint64_t last_pass = 0;
    std::uint32_t next_of_counter = none;
    growing_column values{};
  };

  /// The number of the pass in which a known dispatch has these times.
  std::uint64_t pass_of(row_index row, const launch& dispatch) {
    const auto same = [](double a, double b) { return a == b || (is_missing(a) && is_missing(b)); };
    const auto first_pass = [&](std::size_t of) {
      const launch first = dispatches.launches.at(of);
      return latest_pass{of, first.start, first.duration};
    };
    const latest_pass before = row < latest.size() ? latest[row] : first_pass(row);
    if (same(before.start, dispatch.start) && same(before.duration, dispatch.duration)) return before.number;
    while (latest.size() <= row) latest.push_back(first_pass(latest.size()));
    latest[row] = {first_later_pass + later_passes++, dispatch.start, dispatch.duration};
    return latest[row].number;
  }

  dispatch_index dispatches{};
  std::array<growing_column, resource_names.size()> resources{};
  std::array<bool, resource_names.size()> has_resource{};
  /// By row, up to the last that has had a second pass.
  std::deque<latest_pass> latest{};
  std::uint64_t later_passes = 0;
  timing_list timings{};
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
  close_timing();
  std::unique_ptr<process_table>& slot = processes_[process];
  if (!slot) {
    claim_cells(cells_per_process);
    slot = std::make_unique<process_table>();
  }
  process_table& table = *(current_ = slot.get());
  const auto [row, is_new] = table.dispatches.row_of(dispatch);
  for (std::size_t i = 0; i < resources.size() && is_new; ++i) {
    table.resources.at(i).set(row, resources.at(i));
    if (!is_missing(resources.at(i))) table.has_resource.at(i) = true;
  }
  current_pass_ = is_new ? row : table.pass_of(row, dispatch);
  current_timing_ = {.dispatch = row, .duration = dispatch.duration};
}

WAVEMETER_INLINE void long_form_builder::close_timing() {
  if (current_timing_.rows != 0) current_->timings.push_back(std::exchange(current_timing_, {}));
}

WAVEMETER_INLINE void long_form_builder::add(std::uint32_t counter, double value) {
  process_table& table = *current_;
  const row_index row = current_timing_.dispatch;
  ++current_timing_.rows;
  ++values_;
  ++table.values;
  const std::uint32_t first =
      counter < table.first_of_counter.size() ? table.first_of_counter[counter] : process_table::none;
  if (first == process_table::none || table.columns[first].values.size() != row || is_missing(value))
    return add_elsewhere(counter, value);
  table.columns[first].last_pass = current_pass_;
  table.columns[first].values.push_back(value);
}

WAVEMETER_INLINE void long_form_builder::add_elsewhere(std::uint32_t counter, double value) {
  constexpr std::size_t most_passes = 256;
  process_table& table = *current_;
  const row_index row = current_timing_.dispatch;
  if (counter >= table.first_of_counter.size()) {
    claim_cells(counter + 1 - table.first_of_counter.size());
    table.first_of_counter.resize(counter + 1, process_table::none);
  }

  std::uint32_t* link = &table.first_of_counter[counter];
  for (std::size_t passes = 1; *link != process_table::none; ++passes) {
    process_table::column& column = table.columns[*link];
    if (is_missing(column.values.at(row))) break;
    if (column.last_pass == current_pass_ || passes == most_passes) {
      throw error{fmt::format(
          "dispatch {} has counter {} twice in one pass; sum its instances, or name them NAME[0], NAME[1]",
          table.dispatches.launches.at(row).id, shown_field(counter_names_[counter]))};
    }
    link = &column.next_of_counter;
  }
  const std::uint32_t index = *link = std::min(*link, static_cast<std::uint32_t>(table.columns.size()));
  if (index == table.columns.size()) table.columns.push_back({counter, current_pass_});

  process_table::column& column = table.columns[index];
  column.last_pass = current_pass_;
  if (row > column.values.size()) claim_cells(row - column.values.size());
  column.values.set(row, value);
  if (is_missing(value)) table.blank_cells.emplace_back(row, index);
}

/// Puts the columns side by side, and frees them on the way.
inline packed_table joined_columns(std::span<growing_column* const> columns, std::size_t rows,
                                   unsigned threads) {
  std::vector<packed_table> blocks((rows + block_rows - 1) / block_rows);
  common_layout layout;
  parallel_for(blocks.size(), threads, [&](std::size_t block, unsigned) {
    const std::size_t first = block * block_rows;
    std::vector<double> values(std::min(block_rows, rows - first) * columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i]->read(first, values.size() / columns.size(), &values[i], columns.size());
      columns[i]->release(block);
    }
    blocks[block].add_block(values, columns.size(), &layout);
  });
  packed_table whole;
  for (const packed_table& block : blocks) whole.append(block);
  return whole;
}

WAVEMETER_INLINE pass_data long_form_builder::finish(process_table& table, unsigned threads) const {
  pass_data pass{.launches = std::move(table.dispatches.launches),
                 .has_several_timings = table.later_passes != 0};
  const auto any_has = [&](double launch::* field) {
    return std::ranges::any_of(pass.launches, [&](const launch& each) { return !is_missing(each.*field); });
  };
  pass.has_grid = any_has(&launch::grid);
  pass.has_workgroup = any_has(&launch::workgroup);
  pass.has_times = any_has(&launch::start) || any_has(&launch::duration);
  std::vector<growing_column*> values;
  for (std::size_t i = 0; i < resource_names.size(); ++i) {
    if (!table.has_resource.at(i)) continue;
    values.push_back(&table.resources.at(i));
    pass.columns.push_back({std::string{resource_names.at(i)}});
  }
  pass.lacks_rows = table.later_passes == 0 && table.values < table.columns.size() * pass.launches.size();
  pass.blank_cells = std::move(table.blank_cells);
  for (auto& [row, column] : pass.blank_cells) column += static_cast<column_id>(pass.columns.size());
  // Columns that first appear together, under one pair of timestamps, are of one pass.
  std::unordered_map<std::uint64_t, pass_id> passes;
  for (process_table::column& column : table.columns) {
    values.push_back(&column.values);
    const pass_id id =
        passes.try_emplace(column.first_pass, static_cast<pass_id>(passes.size())).first->second;
    pass.columns.push_back({counter_names_[column.counter], id});
  }
  pass.counter_set = counter_set_of(pass.columns);
  pass.repeats_counters =
      !table.columns.empty() && std::ranges::all_of(table.first_of_counter, [&](std::uint32_t first) {
        return first == process_table::none || table.columns[first].next_of_counter != process_table::none;
      });
  pass.source = as_source(joined_columns(values, pass.launches.size(), threads));
  pass.timings = std::move(table.timings);
  return pass;
}

WAVEMETER_INLINE std::vector<pass_data> long_form_builder::finish(unsigned threads) {
  close_timing();
  if (processes_.empty()) processes_[0] = std::make_unique<process_table>();
  const auto kernel_names = std::make_shared<const std::vector<std::string>>(kernels_.names());
  std::vector<pass_data> passes;
  for (const auto& [process, table] : processes_) {
    for (const auto& column : table->columns)
      claim_cells(table->dispatches.launches.size() - column.values.size());
    pass_data& pass = passes.emplace_back(finish(*table, threads));
    pass.kernel_names = kernel_names;
    if (process >= process_names_.names().size()) continue;
    const process_name& name = process_names_.names()[process];
    if (!name.pid.empty() || !name.guid.empty()) pass.processes = {name};
  }
  name_processes(passes);
  return passes;
}

}  // namespace wavemeter::detail
