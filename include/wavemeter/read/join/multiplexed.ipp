#pragma once

#include <wavemeter/core/sort.hpp>
#include <wavemeter/data/read_blocks.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/discover/multiplexing_policy.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/kernel_names.hpp>
#include <wavemeter/read/join/multiplexed.hpp>
#include <wavemeter/read/join/rounds.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace wavemeter::detail {

/// Counters by their numbers in a `name_pool`, ascending.
using held_counters = std::vector<std::uint32_t>;

/// Those that no other contains, in their order. The rest are sets with empty cells.
inline std::vector<held_counters> whole_sets(std::span<const held_counters> held) {
  std::vector<held_counters> sets;
  for (const held_counters& each : held) {
    const auto contains_it = [&](const held_counters& other) {
      return other.size() > each.size() && std::ranges::includes(other, each);
    };
    if (!each.empty() && std::ranges::none_of(held, contains_it) && std::ranges::count(sets, each) == 0)
      sets.push_back(each);
  }
  return sets;
}

inline set_id set_containing(std::span<const held_counters> sets, const held_counters& held) {
  const auto found =
      std::ranges::find_if(sets, [&](const held_counters& set) { return std::ranges::includes(set, held); });
  return held.empty() || found == sets.end() ? no_set : static_cast<set_id>(found - sets.begin());
}

/// Which counters the launches of one pass hold.
class pass_holdings {
 public:
  pass_holdings(pass_data& of, std::optional<like_launches> stated, name_pool& names)
      : pass{&of}, policy{stated} {
    std::map<std::uint32_t, column_id> counters;
    for (column_id id = 0; id < of.columns.size(); ++id) {
      if (is_counter_column(of.columns[id])) counters.emplace(names.number_of(of.columns[id].name), id);
    }
    for (const auto& [number, id] : counters) {
      all.push_back(number);
      columns_.push_back(id);
    }
    for (const std::filesystem::path& part : of.path.parent_path()) {
      if (is_pass_folder(part)) pass_folder_ = part;
    }
    if (stated || of.lacks_rows) read();
    if (distinct_of_.empty()) distinct_ = {all};
    sets = whole_sets(distinct_);
  }

  [[nodiscard]] bool shares_sets_of(const pass_holdings& other) const {
    const auto is_shared = [&](const held_counters& set) {
      return set_containing(other.sets, set) != no_set;
    };
    return pass_folder_ == other.pass_folder_ && std::ranges::all_of(sets, is_shared);
  }

  /// Without a word from the profiler, it takes two sets on one GPU: unlike GPUs have unlike counters.
  [[nodiscard]] bool takes_turns() const {
    if (sets.size() < 2 || policy) return sets.size() > 1;
    const std::vector<set_id> set_of = sets_of_launches(sets);
    std::map<std::uint32_t, set_id> first_on_gpu;
    launch_table::walker launches{pass->launches};
    for (std::size_t row = 0; row < set_of.size(); ++row) {
      if (set_of[row] == no_set) continue;
      if (first_on_gpu.try_emplace(launches[row].gpu, set_of[row]).first->second != set_of[row]) return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<set_id> sets_of_launches(std::span<const held_counters> among) const {
    std::vector<set_id> of_distinct;
    of_distinct.reserve(distinct_.size());
    for (const held_counters& held : distinct_) of_distinct.push_back(set_containing(among, held));
    std::vector<set_id> set_of(pass->launches.size());
    for (std::size_t row = 0; row < set_of.size(); ++row)
      set_of[row] = of_distinct[distinct_of_.empty() ? 0 : distinct_of_[row]];
    return set_of;
  }

  pass_data* pass;
  std::optional<like_launches> policy;
  held_counters all;
  std::vector<held_counters> sets;

 private:
  void read() {
    std::ranges::sort(pass->blank_cells);
    const std::size_t rows = pass->launches.size();
    std::map<held_counters, std::uint32_t> numbers;
    std::vector<const double*> block(columns_.size());
    held_counters held;
    read_blocks(*pass->source->open(columns_), row_set{0, rows}, 0, rows, block,
                [&](std::span<const row_index> part) {
                  for (std::size_t i = 0; i < part.size() && distinct_.size() <= max_counter_sets; ++i) {
                    held.clear();
                    for (std::size_t column = 0; column < columns_.size(); ++column) {
                      if (!is_missing(block[column][i]) ||
                          (!policy && std::ranges::binary_search(pass->blank_cells,
                                                                 std::pair{part[i], columns_[column]})))
                        held.push_back(all[column]);
                    }
                    const auto [number, is_new] =
                        numbers.try_emplace(held, static_cast<std::uint32_t>(distinct_.size()));
                    if (is_new) distinct_.push_back(held);
                    distinct_of_.push_back(number->second);
                  }
                });
    if (distinct_.size() <= max_counter_sets) return;
    if (policy) {
      throw error{{.file = pass->path.string()},
                  concat("its launches hold more sets of counters than the limit of ", max_counter_sets)};
    }
    // No profiler takes turns at so many: the file has holes.
    distinct_of_.clear();
  }

  /// Beside `all`.
  std::vector<column_id> columns_;
  std::filesystem::path pass_folder_;
  std::vector<held_counters> distinct_;
  /// By row; empty when all are the first.
  std::vector<std::uint32_t> distinct_of_;
};

/// Each run's processes, starting with one that has all its counters.
inline std::vector<std::vector<const pass_holdings*>> multiplexed_runs(
    std::span<const pass_holdings> passes) {
  std::vector<const pass_holdings*> widest_first;
  for (const pass_holdings& each : passes) widest_first.push_back(&each);
  sort_stably(widest_first, [](auto* a, auto* b) { return a->all.size() > b->all.size(); });
  std::vector<std::vector<const pass_holdings*>> runs;
  for (const pass_holdings* each : widest_first) {
    const auto run = std::ranges::find_if(
        runs, [&](const auto& processes) { return each->shares_sets_of(*processes.front()); });
    if (run != runs.end()) {
      run->push_back(each);
    } else if (each->takes_turns()) {
      runs.push_back({each});
    }
  }
  return runs;
}

inline void complete_run(std::span<const pass_holdings* const> processes, const name_pool& names,
                         std::vector<std::string>& warnings) {
  const pass_holdings& first = *processes.front();
  const std::vector<held_counters>& sets = first.sets;
  counter_sets named(sets.size());
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (const std::uint32_t counter : sets[set]) named[set].push_back(names.names()[counter]);
  }
  const like_launches alike = first.policy.value_or(like_launches::same_shape);
  multiplexing_tally tally{sets.size()};
  for (const pass_holdings* each : processes) {
    fill_from_rounds(*each->pass, named, each->sets_of_launches(sets), alike, tally);
    each->pass->counter_set = first.pass->counter_set;
  }
  tally.append_to(warnings, alike, "launch them more often, ask for fewer metrics, or collect in passes");
}

WAVEMETER_INLINE void complete_multiplexed_passes(profile_files& files) {
  std::map<std::filesystem::path, std::optional<like_launches>> policies;
  const auto policy_in = [&](const std::filesystem::path& folder) {
    const auto [entry, is_new] = policies.try_emplace(folder);
    if (is_new) entry->second = multiplexing_policy(folder, files.warnings);
    return entry->second;
  };
  const auto policy_of = [&](const pass_data& pass) {
    const auto own = policy_in(pass.path.parent_path());
    return own ? own : policy_in(files.root);
  };
  const auto may_take_turns = [&](const pass_data& pass) { return policy_of(pass) || pass.lacks_rows; };
  if (std::ranges::none_of(files.passes, may_take_turns)) return;

  name_pool names;
  std::vector<pass_holdings> passes;
  for (pass_data& pass : files.passes) {
    if (pass.has_counters() && !pass.launches.empty()) passes.emplace_back(pass, policy_of(pass), names);
  }
  for (const auto& processes : multiplexed_runs(passes)) complete_run(processes, names, files.warnings);
}

}  // namespace wavemeter::detail
