#pragma once

#include <wavemeter/core/drop_repeats.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/name_pool.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/join/pairing.hpp>
#include <wavemeter/read/join/processes.hpp>
#include <wavemeter/read/join/ranks.hpp>
#include <wavemeter/read/join/traces.hpp>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

/// A file, by where it lies: ROOT/pmc_2/host/1234_counter_collection.csv is process "1234" of place
/// "host" in pass folder "pmc_2". The pass that a split table is named after counts as its folder.
struct placed_pass {
  pass_data* pass = nullptr;
  std::string place{};
  std::string pass_folder{};
  std::string process{};
};
using pass_group = std::vector<placed_pass>;

inline std::string process_of(const pass_data& pass) {
  const std::string prefix = process_prefix(pass.path);
  return concat(prefix, prefix.empty() || pass.process.empty() ? "" : "/", pass.process);
}

inline placed_pass place_pass(pass_data& pass, const std::filesystem::path& root) {
  placed_pass placed{.pass = &pass, .process = process_of(pass)};
  std::filesystem::path place;
  for (const std::filesystem::path& part : pass.path.parent_path().lexically_relative(root)) {
    if (is_pass_folder(part)) {
      placed.pass_folder += part.string();
    } else if (part != ".") {
      place /= part;
    }
  }
  if (const auto split = split_table_name_of(pass.path)) placed.pass_folder += split->pass;
  placed.place = place.string();
  return placed;
}

/// Splits `passes` by a key, keeping the order within and among the groups.
template <class Item, class Key>
std::vector<std::vector<Item>> group_by(const std::vector<Item>& passes, Key key) {
  std::map<decltype(key(passes.front())), std::size_t> index;
  std::vector<std::vector<Item>> groups;
  for (const Item& each : passes) {
    const auto [entry, is_new] = index.try_emplace(key(each), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(each);
  }
  return groups;
}

inline bool is_main_pass(const placed_pass& each) { return is_main_table(each.pass->path); }
inline bool is_in_workload(const placed_pass& each) { return is_workload_pass(each.pass->path); }
inline const std::filesystem::path& file_of(const placed_pass& each) { return each.pass->path; }
inline std::string path_text(const placed_pass& each) { return file_of(each).string(); }

/// Moves the files that only give times out of `files`, unless there are no others.
inline pass_group take_time_files(pass_group& files) {
  const auto only_times = [](const placed_pass& each) {
    return !each.pass->has_counters() && !is_main_pass(each);
  };
  pass_group times;
  if (std::ranges::all_of(files, only_times)) return times;
  std::ranges::copy_if(files, std::back_inserter(times), only_times);
  std::erase_if(files, only_times);
  return times;
}

/// Whether `pass` is one table of all the processes that `parts` lists one by one.
inline bool holds_all_processes(const pass_group& pass, const pass_group& parts, bool is_whole_run) {
  const pass_data& table = *pass.front().pass;
  if (pass.size() > 1 || parts.size() == 1 || !table.processes.empty()) return false;
  std::size_t launches = 0;
  std::size_t most_gpus = 1;
  for (const placed_pass& part : parts) {
    launches += part.pass->launches.size();
    most_gpus = std::max(most_gpus, gpus_of(*part.pass).size());
  }
  return is_whole_run || gpus_of(table).size() > most_gpus ||
         (table.has_counters() && table.launches.size() >= launches && launches > parts.size());
}

/// Ranks, which grow by a pass at a time. Each of a pass's processes is a group of files.
class rank_dealer {
 public:
  /// Returns the processes that are none of the ranks so far.
  std::vector<pass_group> deal(const std::vector<pass_group>& pass) {
    process_pairing pairing{.rank_of = std::vector<std::optional<std::size_t>>(pass.size())};
    if (ranks_.size() == 1 && pass.size() == 1) {
      pairing.rank_of.front() = 0;
    } else if (!ranks_.empty()) {
      while (marks_.size() < ranks_.size()) marks_.push_back(marks(ranks_[marks_.size()]));
      std::vector<process_marks> own;
      std::ranges::transform(pass, std::back_inserter(own), marks);
      pairing = pair_processes(marks_, std::move(own));
    }
    has_guessed_ = has_guessed_ || pairing.is_guess;
    has_moved_ = has_moved_ || pairing.has_moved;
    std::vector<pass_group> single;
    for (std::size_t i = 0; i < pass.size(); ++i) {
      const std::optional<std::size_t> rank = pairing.rank_of[i];
      std::ranges::copy(pass[i], std::back_inserter(rank ? ranks_[*rank] : single.emplace_back()));
    }
    return single;
  }

  /// Makes those ranks of their own.
  void add(const std::vector<pass_group>& pass) { std::ranges::move(deal(pass), std::back_inserter(ranks_)); }

  [[nodiscard]] const std::vector<pass_group>& ranks() const { return ranks_; }
  [[nodiscard]] bool has_guessed() const { return has_guessed_; }
  [[nodiscard]] bool has_moved() const { return has_moved_; }

 private:
  static process_marks marks(const pass_group& process) {
    const placed_pass& first = process.front();
    return marks_of(*first.pass, std::filesystem::path{first.place}.filename().string(),
                    process_prefix(file_of(first)));
  }

  std::vector<pass_group> ranks_;
  std::vector<process_marks> marks_;
  bool has_guessed_ = false;
  bool has_moved_ = false;
};

class rank_finder {
 public:
  rank_finder(file_role role, std::vector<std::string>& warnings) : role_{role}, warnings_{&warnings} {}

  std::vector<pass_group> find(const pass_group& all) {
    if (role_ == file_role::passes) return ranks_in(all, true);
    std::vector<pass_group> ranks;
    const auto places = group_by(all, [](const placed_pass& each) { return each.place; });
    for (const pass_group& place : places)
      std::ranges::move(ranks_of_place(place), std::back_inserter(ranks));
    if (role_ == file_role::ranks || places.size() == 1) return ranks;

    const auto passes = group_by(ranks, counter_sets_of);
    if (std::ranges::any_of(all, is_in_workload) || !are_passes_in_folders(passes)) {
      note(
          "subfolders are taken as ranks, each with its own dispatches; --list-nodes names them, and "
          "--files-are passes joins them");
      return ranks;
    }
    if (all.front().pass_folder.empty())
      note(
          "folders with different counters are joined as passes of one program; --files-are ranks keeps them "
          "apart");
    rank_dealer dealer;
    for (const std::vector<pass_group>& pass : passes) dealer.add(pass);
    if (dealer.ranks().size() > 1) note(files_are_ranks);
    if (dealer.has_guessed()) note(paired_by_order);
    return dealer.ranks();
  }

 private:
  static constexpr std::string_view files_are_ranks =
      "files with the same counters are taken as ranks, each with its own dispatches; --files-are passes "
      "joins them";
  static constexpr std::string_view paired_by_order =
      "nothing tells which process of one pass is which of another, so they are paired in the order of their "
      "names or rows; give each rank its own folder, or keep all files apart with --files-are ranks";

  void note(std::string_view text) { warnings_->emplace_back(text); }

  static std::set<std::size_t> counter_sets_of(const pass_group& rank) {
    std::set<std::size_t> sets;
    for (const placed_pass& each : rank) sets.insert(each.pass->counter_set);
    if (sets.size() > 1) sets.erase(0);
    return sets;
  }

  /// Runs that were each given their own folder, or that landed on different hosts: they have as many ranks,
  /// and share neither counters nor a folder.
  static bool are_passes_in_folders(const std::vector<std::vector<pass_group>>& passes) {
    std::set<std::size_t> seen_sets;
    std::set<std::string> seen_places;
    for (const std::vector<pass_group>& ranks : passes) {
      std::set<std::size_t> sets = counter_sets_of(ranks.front());
      std::set<std::string> places;
      for (const pass_group& rank : ranks) places.insert(rank.front().place);
      seen_sets.merge(sets);
      seen_places.merge(places);
      if (!sets.empty() || !places.empty() || ranks.size() != passes.front().size()) return false;
    }
    return passes.size() > 1;
  }

  std::vector<pass_group> ranks_of_place(const pass_group& place) {
    if (std::ranges::any_of(place, is_main_pass)) return ranks_in(place, true);
    if (role_ == file_role::detect) return ranks_in(place, std::ranges::all_of(place, is_in_workload));

    pass_group leading = place;
    const pass_group times = take_time_files(leading);
    const std::vector<pass_group> files = group_by(leading, path_text);
    if (files.size() == 1) return ranks_in(place, true);
    rank_dealer dealer;
    std::vector<pass_group> ranks;
    for (const pass_group& file : files) std::ranges::move(ranks_in(file, true), std::back_inserter(ranks));
    dealer.add(ranks);
    add_times(dealer, passes_of_times(times));
    return dealer.ranks();
  }

  /// The traces of a pass folder are of one run; any other file of times is a run of its own.
  static std::vector<pass_group> passes_of_times(const pass_group& times) {
    return group_by(times, [](const placed_pass& each) {
      return is_kernel_trace(*each.pass) ? each.pass_folder : path_text(each);
    });
  }

  static std::vector<pass_group> one_by_one(const pass_group& pass) {
    std::vector<pass_group> singles;
    singles.reserve(pass.size());
    for (const placed_pass& each : pass) singles.push_back({each});
    return singles;
  }

  void add_times(rank_dealer& dealer, const std::vector<pass_group>& passes) {
    for (const pass_group& pass : passes) {
      for (const pass_group& single : dealer.deal(one_by_one(pass)))
        note(trace_without_counters(*single.front().pass));
    }
    if (dealer.has_guessed()) note(paired_by_order);
  }

  /// A second pass with the same counters would add nothing, so processes that share them are ranks; with
  /// `files_are_passes`, only within a file.
  std::vector<pass_group> ranks_in(pass_group files, bool files_are_passes) {
    const std::vector<pass_group> times = passes_of_times(take_time_files(files));
    std::vector<pass_group> passes = group_by(files, [&](const placed_pass& each) {
      return std::pair{files_are_passes ? path_text(each) : each.pass_folder, each.pass->counter_set};
    });
    sort_stably(passes, [](const pass_group& a, const pass_group& b) {
      return is_main_pass(a.front()) && !is_main_pass(b.front());
    });

    std::vector<pass_group> all = passes;
    all.insert(all.end(), times.begin(), times.end());
    const pass_group& most_parts = *std::ranges::max_element(all, {}, &pass_group::size);
    const auto holds_all = [&](const pass_group& pass) {
      return holds_all_processes(pass, most_parts, files_are_passes);
    };
    if (std::ranges::any_of(all, holds_all)) return {as_one_rank(all)};

    const pass_group& largest = *std::ranges::max_element(passes, {}, &pass_group::size);
    rank_dealer dealer;
    for (const pass_group& pass : passes) dealer.add(one_by_one(pass));
    const bool is_sure =
        !dealer.has_guessed() && !dealer.has_moved() && dealer.ranks().size() == largest.size();
    if (!is_sure && !files_are_passes) require_equal_passes(passes, largest);
    if (dealer.ranks().size() > 1) {
      note(std::ranges::adjacent_find(largest, std::not_equal_to{}, file_of) != largest.end()
               ? files_are_ranks
               : "the processes in a file are taken as ranks, each with "
                 "its own dispatches; --list-nodes names them");
    }
    add_times(dealer, times);
    return dealer.ranks();
  }

  /// Files that lie side by side may be anything to each other.
  static void require_equal_passes(const std::vector<pass_group>& passes, const pass_group& largest) {
    const pass_group& smallest = *std::ranges::min_element(passes, {}, &pass_group::size);
    const std::size_t files = group_by(largest, path_text).size();
    if (smallest.size() == largest.size() || files < largest.size() || !largest.front().pass_folder.empty())
      return;
    throw error{fmt::format(
        "cannot tell ranks from passes: {} files have the counters of {}, and {} those of {}; say "
        "--files-are ranks or --files-are passes",
        files, path_text(largest.front()), smallest.size(), path_text(smallest.front()))};
  }

  /// One of the passes does not tell its processes apart, so none can.
  pass_group as_one_rank(const std::vector<pass_group>& passes) {
    pass_group rank;
    for (const pass_group& pass : passes) {
      std::vector<const pass_data*> parts;
      gpu_set seen;
      for (const placed_pass& each : pass) {
        gpu_set gpus = pass.size() > 1 ? gpus_of(*each.pass) : gpu_set{};
        seen.merge(gpus);
        if (!gpus.empty())
          note(
              "processes share a GPU, and some pass does not say which launched what; their launches are "
              "joined in the order of their ids, which may mix them up");
        parts.push_back(each.pass);
      }
      if (parts.size() > 1) *pass.front().pass = stack_processes(parts);
      rank.push_back(pass.front());
    }
    return rank;
  }

  file_role role_;
  std::vector<std::string>* warnings_;
};

/// Leaves out what repeats another file: lists of dispatches, and a second format of one process's output.
inline std::vector<pass_data*> distinct_passes(profile_files& files) {
  std::vector<pass_data*> all;
  using pass_index = std::unordered_map<std::string, pass_data*>;
  pass_index by_name;
  pass_index by_guid;
  for (pass_data& pass : files.passes) {
    const bool says_something =
        pass.has_counters() || pass.has_times || pass.samples || is_workload_pass(pass.path);
    if (!says_something && pass.launches.empty() && files.passes.size() > 1)
      files.warnings.push_back(fmt::format("{} is left out: it has no dispatches", pass.path.string()));
    if (!says_something) continue;
    const auto first_in_folder = [&](pass_index& index, const std::string& process) {
      const std::string key = concat(pass.path.parent_path().native(), '\0', pass.counter_set, ':', process);
      return index.try_emplace(key, &pass).first->second;
    };
    pass_data* first = first_in_folder(by_name, process_of(pass));
    if (first == &pass && !pass.first_process().guid.empty()) {
      pass_data* const exported = first_in_folder(by_guid, pass.processes.front().guid);
      if (has_database_extension(exported->path) != has_database_extension(pass.path)) first = exported;
    }
    if (first == &pass) all.push_back(&pass);
    // A database has the dynamic LDS that its CSV export lacks.
    if (!has_total_lds(*first) && has_total_lds(pass)) take_from_trace(*first, pass);
  }
  if (all.empty()) all.push_back(&files.passes.front());
  return all;
}

inline std::vector<pass_data*> in_order_of_priority(const pass_group& group) {
  std::vector<pass_data*> passes;
  for (const placed_pass& each : group) passes.push_back(each.pass);
  // They point into one list, which is in natural order.
  std::ranges::sort(passes);
  auto main = std::ranges::find_if(passes, is_main_table, &pass_data::path);
  if (main == passes.end()) main = std::ranges::find_if(passes, &pass_data::has_counters);
  if (main != passes.end()) std::rotate(passes.begin(), main, main + 1);
  // rocprof v1 writes meaningless times in a pass that collects counters.
  const auto priority = [first = passes.front()](const pass_data* pass) {
    return pass == first ? 2 : int{equal_ignoring_case(file_stem(pass->path), "timestamps")};
  };
  sort_stably(passes, [&](const pass_data* a, const pass_data* b) { return priority(a) > priority(b); });
  return passes;
}

/// Its folder, its file, its process, or all that and its pass folder: the more `detail`, the longer.
inline std::string rank_name(const placed_pass& first, int detail, file_role role) {
  std::filesystem::path name = first.place;
  if (detail == 0) return name.string();
  if ((role == file_role::ranks || detail > 2) && !first.pass_folder.empty()) name /= first.pass_folder;
  const std::string process = detail == 1 ? process_prefix(file_of(first)) : first.process;
  return (name / (process.empty() ? file_stem(file_of(first)) : process)).string();
}

/// Each gets the shortest name that no other has.
inline void name_ranks(const std::vector<pass_group>& groups, file_role role,
                       std::vector<rank_passes>& ranks) {
  constexpr int most_detail = 3;
  const auto is_unnamed = [](const rank_passes& rank) { return rank.name.empty(); };
  for (int detail = 0; detail <= most_detail && std::ranges::any_of(ranks, is_unnamed); ++detail) {
    name_pool names;
    std::vector<std::uint32_t> numbers;
    std::vector<std::size_t> uses(groups.size());
    for (const pass_group& group : groups)
      ++uses[numbers.emplace_back(names.number_of(rank_name(group.front(), detail, role)))];
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      if (is_unnamed(ranks[i]) && (uses[numbers[i]] == 1 || detail == most_detail))
        ranks[i].name = names.names()[numbers[i]];
    }
  }
}

WAVEMETER_INLINE std::vector<rank_passes> group_ranks(profile_files& files, file_role role) {
  part_by_process(files.passes);
  pass_group all;
  for (pass_data* pass : absorb_traces(distinct_passes(files), files.warnings))
    all.push_back(place_pass(*pass, files.root));
  const std::vector<pass_group> groups = rank_finder{role, files.warnings}.find(all);
  drop_repeats(files.warnings);
  std::vector<rank_passes> ranks;
  ranks.reserve(groups.size());
  for (const pass_group& group : groups) ranks.push_back({.passes = in_order_of_priority(group)});
  if (ranks.size() > 1) name_ranks(groups, role, ranks);
  return ranks;
}

}  // namespace wavemeter::detail
