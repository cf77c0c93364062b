#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/read/csv/csv_row.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/join/join.hpp>
#include <wavemeter/read/join/match.hpp>
#include <wavemeter/read/join/median_times.hpp>
#include <wavemeter/read/join/pairing.hpp>
#include <wavemeter/read/join/traces.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace wavemeter::detail {

/// How much of a pass no dispatch of the profile stands for: "2 of its 9 dispatches (80% of its time, ...)".
inline std::string unmatched_part(const pass_data& pass, const row_map& matched) {
  std::vector<bool> is_matched(pass.launches.size());
  for (std::size_t i = 0; i < matched.size(); ++i) {
    if (matched[i] != absent_row) is_matched[matched[i]] = true;
  }
  double all = 0;
  double lost = 0;
  std::vector<double> lost_by_kernel(pass.kernel_names->size());
  launch_table::walker launches{pass.launches};
  for (std::size_t row = 0; row < pass.launches.size(); ++row) {
    const launch each = launches[row];
    if (is_missing(each.duration)) continue;
    all += each.duration;
    if (is_matched[row]) continue;
    lost += each.duration;
    lost_by_kernel[each.kernel] += each.duration;
  }
  std::string count = fmt::format("{} of its {}", std::count(is_matched.begin(), is_matched.end(), false),
                                  counted(pass.launches.size(), "dispatch", "dispatches"));
  if (lost == 0) return count;
  const auto hottest =
      static_cast<std::size_t>(std::ranges::max_element(lost_by_kernel) - lost_by_kernel.begin());
  return fmt::format("{} ({:.1f}% of its time, most of that in {})", count, 100 * lost / all,
                     shown_field((*pass.kernel_names)[hottest]));
}

/// One that two launches in a row have on the same GPU.
inline std::optional<std::uint64_t> first_repeated_id(const launch_table& launches) {
  if (!launches.repeats_ids()) return std::nullopt;
  std::optional<std::pair<std::uint64_t, std::uint32_t>> before;
  for (const launch each : launches) {
    const std::pair current{each.id, each.gpu};
    if (std::exchange(before, current) == current) return each.id;
  }
  return std::nullopt;
}

class pass_joiner {
 public:
  explicit pass_joiner(std::span<pass_data* const> passes) : passes_{passes}, rows_(passes.size()) {}

  rank_table join(unsigned threads) && {
    const pass_data& main = *passes_.front();
    rows_.front() = rows_by_id(main);
    table_.kernel_names = main.kernel_names;
    table_.rank.size = main.launches.size();
    table_.launches = launches_in(main, rows_.front());
    warn_of_repeated_ids();

    const auto timed = std::ranges::find_if(passes_, &pass_data::has_times);
    const auto timed_index = static_cast<std::size_t>(timed - passes_.begin());
    const auto lds_index = static_cast<std::size_t>(
        std::ranges::find_if(passes_, [](auto* pass) { return has_total_lds(*pass); }) - passes_.begin());
    constexpr std::size_t worth_threads = 10'000;
    if (main.launches.size() < worth_threads) threads = 1;
    parallel_for(passes_.size(), threads, [&](std::size_t i, unsigned) {
      if (i != 0 && (passes_[i]->has_counters() || i == timed_index || i == lds_index)) match(i, threads);
    });
    for (std::size_t i = 1; i < passes_.size(); ++i) warn_of_lack(i, i == timed_index);
    warn_of_other_gpus();
    warn_of_extra_dispatches();
    if (timed != passes_.end()) take_times(timed_index);
    add_launch_columns(timed != passes_.end());
    if (lds_index < passes_.size() && (lds_index != 0 || !main.traced_lds.empty())) add_total_lds(lds_index);
    add_pass_columns();
    return std::move(table_);
  }

 private:
  void warn(const pass_data& pass, const std::string& text) {
    table_.warnings.push_back(fmt::format("{}: {}", pass.path.string(), text));
  }

  void warn_of_repeated_ids() {
    if (const auto id = first_repeated_id(table_.launches))
      warn(*passes_.front(), fmt::format("dispatch id {} repeats; each row counts as a dispatch", *id));
    const auto repeating = std::ranges::find_if(passes_, &pass_data::repeats_counters);
    if (repeating != passes_.end())
      warn(**repeating,
           "some dispatches have their counters twice, and the first values are used; if it holds several "
           "processes, give it a column Guid or give each its own file");
  }

  void match(std::size_t index, unsigned threads) {
    const pass_data& main = *passes_.front();
    const pass_data& pass = *passes_[index];
    row_map& rows = rows_[index];
    // A launch range hides launches from the counters and not from a trace, so counting them would mislead.
    if (is_kernel_trace(pass) && pass.launches.size() > main.launches.size())
      rows = matching_rows(table_.launches, main, pass, launch_identity::id);
    if (rows.empty() || rows.absent() != 0)
      rows = matching_rows(table_.launches, main, pass, launch_identity::order, threads);
  }

  void warn_of_lack(std::size_t index, bool gives_times) {
    const pass_data& pass = *passes_[index];
    const std::string_view traced = gives_times ? "times are" : "dynamic LDS is";
    const std::string lack = lack_in(rows_[index], pass.has_counters() ? "counters are" : traced);
    if (!lack.empty()) warn(pass, lack);
  }

  void warn_of_other_gpus() {
    const pass_data& main = *passes_.front();
    const gpu_set main_gpus = passes_.size() > 1 ? gpus_of(main) : gpu_set{};
    const auto listed = [](const gpu_set& gpus) {
      std::string text = gpus.size() == 1 ? "GPU " : "GPUs ";
      for (const std::uint32_t gpu : gpus) text += concat(gpu == *gpus.begin() ? "" : ", ", gpu);
      return text;
    };
    for (std::size_t i = 1; i < passes_.size(); ++i) {
      if (rows_[i].empty()) continue;
      const gpu_set gpus = gpus_of(*passes_[i]);
      if (main.has_gpu != passes_[i]->has_gpu && gpus.size() + main_gpus.size() > 1) {
        warn(main.has_gpu ? *passes_[i] : main,
             "it does not say which GPU ran what, so the join may mix up the GPUs' launches");
        return;
      }
      if (moved_gpus(main_gpus, gpus).empty()) continue;
      warn(*passes_[i],
           fmt::format("it ran on {}, and {} on {}; they are joined as passes of one program, with the GPUs "
                       "paired in rising order; --files-are ranks keeps them apart",
                       listed(gpus), main.path.string(), listed(main_gpus)));
      return;
    }
  }

  /// Once, for the pass that has the most.
  void warn_of_extra_dispatches() {
    std::size_t most = 0;
    std::size_t fullest = 0;
    for (std::size_t i = 1; i < passes_.size(); ++i) {
      if (rows_[i].empty()) continue;
      const std::size_t matched = rows_[i].size() - rows_[i].absent();
      if (passes_[i]->launches.size() - matched <= most) continue;
      most = passes_[i]->launches.size() - matched;
      fullest = i;
    }
    if (most == 0) return;
    warn(*passes_[fullest],
         fmt::format("the profile leaves out {}, which the main table {} lacks; that run may have been cut "
                     "short or filtered, or the program's launches vary",
                     unmatched_part(*passes_[fullest], rows_[fullest]), passes_.front()->path.string()));
  }

  void take_times(std::size_t index) {
    const pass_data& pass = *passes_[index];
    if (index != 0) table_.launches = with_times_of(table_.launches, pass, rows_[index]);
    if (!pass.timings.empty() && is_timed_again())
      table_.launches = with_median_durations(table_.launches, passes_, rows_);
    if (table_.launches.has_all_durations()) return;
    std::size_t faulty = 0;
    launch_table::walker launches{table_.launches};
    for (std::size_t i = 0; i < table_.launches.size(); ++i) {
      if (rows_[index][i] == absent_row || !is_missing(launches[i].duration)) continue;
      if (!pass.is_timed_by_trace || !is_missing(launches[i].start)) ++faulty;
    }
    if (faulty == 0) return;
    warn(pass, fmt::format("the timestamps of {} give no duration: they are empty, rounded (by a "
                           "spreadsheet?), or the end is not after the start",
                           counted(faulty, "dispatch", "dispatches")));
  }

  [[nodiscard]] bool is_timed_again() const {
    const auto has_timings = [](const pass_data* pass) { return !pass->timings.empty(); };
    return std::ranges::count_if(passes_, has_timings) > 1 ||
           std::ranges::any_of(passes_, &pass_data::has_several_timings);
  }

  void add_column(std::string name, pass_id pass, std::size_t column) {
    table_.columns.push_back({std::move(name), pass});
    table_.rank.places.push_back(
        {static_cast<std::uint32_t>(table_.rank.passes.size()), static_cast<column_id>(column)});
  }

  void add_launch_columns(bool has_times) {
    const auto add = [&](const char* name, launch_column field) {
      add_column(name, 0, static_cast<column_id>(field));
    };
    add("Dispatch_ID", launch_column::id);
    add("GPU_ID", launch_column::gpu);
    if (passes_.front()->has_grid) add("Grid_Size", launch_column::grid);
    if (passes_.front()->has_workgroup) add("Workgroup_Size", launch_column::workgroup);
    if (has_times) {
      add("Duration", launch_column::duration);
      add("Start_Timestamp", launch_column::start);
      add("End_Timestamp", launch_column::end);
    }
    table_.rank.passes.push_back({table_.launches.as_columns()});
  }

  /// The main table's sizes may be the static ones only.
  void add_total_lds(std::size_t index) {
    const std::vector<double> own = lds_sizes(*passes_.front());
    const std::vector<double> total = lds_sizes(*passes_[index]);
    std::vector<double> sizes(table_.launches.size(), missing_value);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      if (rows_[index][i] != absent_row) sizes[i] = total[rows_[index][i]];
      if (is_missing(sizes[i]) && !own.empty()) sizes[i] = own[rows_.front()[i]];
    }
    const auto source = std::make_shared<memory_source>();
    source->own(std::move(sizes));
    add_column(std::string{resource_names.front()}, 0, 0);
    table_.rank.passes.push_back({source});
    has_own_lds_ = true;
  }

  void add_pass_columns() {
    std::size_t columns = table_.columns.size();
    for (const pass_data* pass : passes_) columns += pass->columns.size();
    table_.columns.reserve(columns);
    std::set<std::string> own_files;
    for (const pass_data* pass : passes_) {
      const std::string stem = to_upper(file_stem(pass->path));
      for (std::size_t i = 0; i < pass->columns.size() && stem.starts_with(level_counter_prefix); ++i) {
        if (accumulated_counter(pass->columns, i, stem) == stem) own_files.insert(stem);
      }
    }
    pass_id first_pass = 0;
    for (std::size_t index = 0; index < passes_.size(); ++index) {
      if (rows_[index].empty()) continue;
      if (own_files.contains(to_upper(file_stem(passes_[index]->path)))) add_own_duration(index, first_pass);
      first_pass = add_columns_of(*passes_[index], first_pass, own_files);
      table_.rank.passes.push_back({passes_[index]->source, rows_[index].listed()});
    }
  }

  /// A row of AMD's panels with `coll_level` takes its time, too, from that pass.
  void add_own_duration(std::size_t index, pass_id id) {
    const pass_data& pass = *passes_[index];
    if (!pass.has_times || !pass.timings.empty()) return;
    add_column("Duration", id, static_cast<column_id>(launch_column::duration));
    table_.rank.passes.push_back({pass.launches.as_columns(), rows_[index].listed()});
  }

  /// Returns the next free pass id. An accumulator in `own_files` comes from the file named after it.
  pass_id add_columns_of(const pass_data& pass, pass_id first_pass, const std::set<std::string>& own_files) {
    const std::string stem = to_upper(file_stem(pass.path));
    pass_id last_pass = first_pass;
    for (std::size_t i = 0; i < pass.columns.size(); ++i) {
      const column_info& column = pass.columns[i];
      // Launch fields are the main table's, whichever pass a formula prefers.
      const bool repeats_main =
          (first_pass != 0 || (has_own_lds_ && column.name == resource_names.front())) &&
          std::ranges::count(resource_names, column.name) != 0 &&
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
  std::vector<row_map> rows_;
  rank_table table_;
  bool has_own_lds_ = false;
};

WAVEMETER_INLINE rank_table join_passes(std::span<pass_data* const> passes, unsigned threads) {
  return pass_joiner{passes}.join(threads);
}

}  // namespace wavemeter::detail
