#pragma once

#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/read/column_names.hpp>
#include <wavemeter/read/file_names.hpp>
#include <wavemeter/read/join.hpp>
#include <wavemeter/read/kernel_names.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace wavemeter::detail {

inline std::vector<row_index> rows_by_id(const pass_data& pass) {
  std::vector<row_index> rows(pass.launches.size());
  std::iota(rows.begin(), rows.end(), row_index{0});
  const auto id = [&](row_index row) { return pass.launches[row].id; };
  if (!std::ranges::is_sorted(rows, {}, id))
    sort_stably(rows, [&](row_index a, row_index b) { return id(a) < id(b); });
  return rows;
}

/// For each of `launches`, which are of `main`, the row of `pass` that is the same launch.
inline std::vector<row_index> matching_rows(std::span<const launch> launches, const pass_data& main,
                                            const pass_data& pass) {
  name_pool names;
  for (const std::string& name : *main.kernel_names) names.number_of(name);
  std::vector<std::uint32_t> kernel_in_main;
  for (const std::string& name : *pass.kernel_names) kernel_in_main.push_back(names.number_of(name));
  const auto key = [&](std::uint32_t kernel, double grid) {
    return std::pair{kernel, main.has_grid && pass.has_grid && !is_missing(grid) ? grid : -1};
  };
  const auto main_key = [&](const launch& each) { return key(each.kernel, each.grid); };
  const auto pass_key = [&](row_index row) {
    return key(kernel_in_main[pass.launches[row].kernel], pass.launches[row].grid);
  };

  std::vector<row_index> rows = rows_by_id(pass);
  if (std::ranges::equal(launches, rows, {}, main_key, pass_key)) return rows;

  std::map<std::pair<std::uint32_t, double>, std::vector<row_index>> waiting;
  std::for_each(rows.rbegin(), rows.rend(), [&](row_index row) { waiting[pass_key(row)].push_back(row); });
  rows.assign(launches.size(), absent_row);
  for (std::size_t i = 0; i < launches.size(); ++i) {
    std::vector<row_index>& left = waiting[main_key(launches[i])];
    if (left.empty()) continue;
    rows[i] = left.back();
    left.pop_back();
  }
  return rows;
}

/// The median of durations that each count `rows` times, from those of one dispatch in rising order.
inline double weighted_median(std::span<const timing> timings) {
  std::uint64_t total = 0;
  for (const timing& each : timings) total += each.rows;
  const auto at = [&](std::uint64_t position) {
    auto each = timings.begin();
    for (; position >= each->rows; ++each) position -= each->rows;
    return each->duration;
  };
  return at((total - 1) / 2) / 2 + at(total / 2) / 2;
}

class pass_joiner {
 public:
  explicit pass_joiner(std::span<pass_data* const> passes) : passes_{passes}, rows_(passes.size()) {}

  rank_table join() && {
    const pass_data& main = *passes_.front();
    rows_.front() = rows_by_id(main);
    table_.kernel_names = main.kernel_names;
    table_.rank.size = main.launches.size();
    table_.launches.reserve(main.launches.size());
    for (const row_index row : rows_.front()) table_.launches.push_back(main.launches[row]);
    warn_of_repeated_ids();

    const auto timed = std::ranges::find_if(passes_, &pass_data::has_times);
    const auto timed_index = static_cast<std::size_t>(timed - passes_.begin());
    for (std::size_t i = 1; i < passes_.size(); ++i) {
      if (passes_[i]->counter_set != 0 || i == timed_index) match(i);
    }
    if (timed != passes_.end()) take_times(timed_index);
    add_launch_columns(timed != passes_.end());
    add_pass_columns();
    return std::move(table_);
  }

 private:
  void warn(const pass_data& pass, const std::string& text) {
    table_.warnings.push_back(concat(pass.path.string(), ": ", text));
  }

  void warn_of_repeated_ids() {
    const auto repeat = std::ranges::adjacent_find(
        table_.launches, [](const launch& a, const launch& b) { return a.id == b.id && a.gpu == b.gpu; });
    if (repeat != table_.launches.end())
      warn(*passes_.front(), concat("dispatch id ", repeat->id, " repeats; each row counts as a dispatch"));
  }

  void match(std::size_t index) {
    const pass_data& pass = *passes_[index];
    rows_[index] = matching_rows(table_.launches, *passes_.front(), pass);
    const auto lacking = std::ranges::count(rows_[index], absent_row);
    if (lacking == 0) return;
    warn(pass, concat("it lacks ", lacking, " of ", counted(table_.launches.size(), "dispatch", "dispatches"),
                      ", for which its ", pass.counter_set != 0 ? "counters" : "times", " are missing"));
  }

  void take_times(std::size_t index) {
    const pass_data& pass = *passes_[index];
    for (std::size_t i = 0; i < table_.launches.size(); ++i) {
      if (rows_[index][i] == absent_row) continue;
      const launch& timed = pass.launches[rows_[index][i]];
      table_.launches[i].start = timed.start;
      table_.launches[i].end = timed.end;
      table_.launches[i].duration = timed.duration;
    }
    if (!pass.timings.empty()) take_median_durations();
    std::size_t faulty = 0;
    for (std::size_t i = 0; i < table_.launches.size(); ++i) {
      if (rows_[index][i] != absent_row && is_missing(table_.launches[i].duration)) ++faulty;
    }
    if (faulty == 0) return;
    warn(pass,
         concat("the timestamps of ", counted(faulty, "dispatch", "dispatches"), " give no duration: they ",
                "are empty, rounded (by a spreadsheet?), or the end is not after the start"));
  }

  /// Each pass of a long profile times the dispatch again.
  void take_median_durations() {
    std::vector<timing> all;
    for (std::size_t index = 0; index < passes_.size(); ++index) {
      std::vector<row_index> dispatch_of(passes_[index]->launches.size(), absent_row);
      for (row_index i = 0; i < rows_[index].size(); ++i) {
        if (rows_[index][i] != absent_row) dispatch_of[rows_[index][i]] = i;
      }
      for (timing each : passes_[index]->timings) {
        each.dispatch = dispatch_of[each.dispatch];
        if (each.dispatch != absent_row && each.rows != 0 && !is_missing(each.duration)) all.push_back(each);
      }
    }
    std::ranges::sort(all, {}, [](const timing& each) { return std::pair{each.dispatch, each.duration}; });
    for (auto first = all.begin(); first != all.end();) {
      const auto last =
          std::find_if(first, all.end(), [&](auto& each) { return each.dispatch != first->dispatch; });
      table_.launches[first->dispatch].duration = weighted_median({first, last});
      first = last;
    }
  }

  void add_column(std::string name, pass_id pass, std::size_t column) {
    table_.columns.push_back({std::move(name), pass});
    table_.rank.places.push_back(
        {static_cast<std::uint32_t>(table_.rank.passes.size()), static_cast<column_id>(column)});
  }

  void add_launch_columns(bool has_times) {
    const auto source = std::make_shared<memory_source>();
    const auto add = [&](const char* name, auto field) {
      std::vector<double> values;
      values.reserve(table_.launches.size());
      for (const launch& each : table_.launches) values.push_back(static_cast<double>(each.*field));
      source->own(std::move(values));
      add_column(name, 0, table_.columns.size());
    };
    add("Dispatch_ID", &launch::id);
    add("GPU_ID", &launch::gpu);
    if (passes_.front()->has_grid) add("Grid_Size", &launch::grid);
    if (passes_.front()->has_workgroup) add("Workgroup_Size", &launch::workgroup);
    if (has_times) {
      add("Duration", &launch::duration);
      add("Start_Timestamp", &launch::start);
      add("End_Timestamp", &launch::end);
    }
    table_.rank.passes.push_back({source});
  }

  void add_pass_columns() {
    std::set<std::string> own_files;
    for (const pass_data* pass : passes_) {
      const std::string stem = to_upper(file_stem(pass->path));
      for (std::size_t i = 0; i < pass->columns.size() && stem.starts_with("SQ"); ++i) {
        if (accumulated_counter(pass->columns, i, stem) == stem) own_files.insert(stem);
      }
    }
    pass_id first_pass = 0;
    for (std::size_t index = 0; index < passes_.size(); ++index) {
      if (rows_[index].empty()) continue;
      if (own_files.contains(to_upper(file_stem(passes_[index]->path)))) add_own_duration(index, first_pass);
      first_pass = add_columns_of(*passes_[index], first_pass, own_files);
      std::vector<row_index>& rows = rows_[index];
      const bool same_rows = rows.back() == rows.size() - 1 && std::ranges::is_sorted(rows);
      table_.rank.passes.push_back(
          {passes_[index]->source, same_rows ? std::vector<row_index>{} : std::move(rows)});
    }
  }

  /// A row of AMD's panels with `coll_level` takes its time, too, from that pass.
  void add_own_duration(std::size_t index, pass_id id) {
    const pass_data& pass = *passes_[index];
    if (!pass.has_times || !pass.timings.empty()) return;
    std::vector<double> durations;
    durations.reserve(rows_[index].size());
    for (const row_index row : rows_[index])
      durations.push_back(row == absent_row ? missing_value : pass.launches[row].duration);
    const auto source = std::make_shared<memory_source>();
    source->own(std::move(durations));
    add_column("Duration", id, 0);
    table_.rank.passes.push_back({source});
  }

  /// Returns the next free pass id. An accumulator in `own_files` comes from the file named after it.
  pass_id add_columns_of(const pass_data& pass, pass_id first_pass, const std::set<std::string>& own_files) {
    const std::string stem = to_upper(file_stem(pass.path));
    pass_id last_pass = first_pass;
    for (std::size_t i = 0; i < pass.columns.size(); ++i) {
      const column_info& column = pass.columns[i];
      // Launch fields are the main table's, whichever pass a formula prefers.
      const bool repeats_main = first_pass != 0 && std::ranges::count(resource_names, column.name) != 0 &&
                                std::ranges::count(table_.columns, column.name, &column_info::name) != 0;
      if (column.name.empty() || repeats_main) continue;
      last_pass = std::max(last_pass, first_pass + column.pass);
      add_column(column.name, first_pass + column.pass, i);
      const std::string level = accumulated_counter(pass.columns, i, stem);
      if (!level.empty() && (level == stem || !own_files.contains(level)))
        add_column(concat(level, accumulator_suffix), first_pass + column.pass, i);
    }
    return last_pass + 1;
  }

  std::span<pass_data* const> passes_;
  /// For each pass that takes part, its row for each dispatch.
  std::vector<std::vector<row_index>> rows_;
  rank_table table_;
};

WAVEMETER_INLINE rank_table join_passes(std::span<pass_data* const> passes) {
  return pass_joiner{passes}.join();
}

}  // namespace wavemeter::detail
