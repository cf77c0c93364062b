#pragma once

#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/file_names.hpp>
#include <wavemeter/read/ranks.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace wavemeter::detail {

/// A file, by where it lies: ROOT/pmc_2/host/1234_counter_collection.csv is process "1234" of place
/// "host" in pass folder "pmc_2".
struct placed_pass {
  pass_data* pass = nullptr;
  std::string place{};
  std::string pass_folder{};
  std::string process{};
};
using pass_group = std::vector<placed_pass>;

inline placed_pass place_pass(pass_data& pass, const std::filesystem::path& root) {
  placed_pass placed{.pass = &pass, .process = process_prefix(pass.path)};
  if (!pass.process.empty()) placed.process += concat(placed.process.empty() ? "" : "/", pass.process);
  std::filesystem::path place;
  for (const std::filesystem::path& part : pass.path.parent_path().lexically_relative(root)) {
    if (is_pass_folder(part)) {
      placed.pass_folder += part.string();
    } else if (part != ".") {
      place /= part;
    }
  }
  placed.place = place.string();
  return placed;
}

/// Splits `passes` by a key, keeping the order within and among the groups.
template <class Key>
std::vector<pass_group> group_by(const pass_group& passes, Key key) {
  std::map<decltype(key(passes.front())), std::size_t> index;
  std::vector<pass_group> groups;
  for (const placed_pass& each : passes) {
    const auto [entry, is_new] = index.try_emplace(key(each), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(each);
  }
  return groups;
}

inline bool is_counter_pass(const placed_pass& each) { return each.pass->counter_set != 0; }
inline bool is_in_workload(const placed_pass& each) { return is_workload_pass(each.pass->path); }

inline std::set<std::uint32_t> gpus_of(const placed_pass& each) {
  std::set<std::uint32_t> gpus;
  for (const launch& dispatch : each.pass->launches) gpus.insert(dispatch.gpu);
  return gpus;
}

/// Puts each pass's files in one order of ranks. Process ids change from run to run, so only equal names or
/// each rank's own GPUs tell which is which; false when neither does.
inline bool align_ranks(std::vector<pass_group>& passes) {
  const auto aligned_by = [&](auto key) {
    return std::ranges::all_of(passes, [&](const pass_group& files) {
      return std::ranges::equal(files, passes.front(), {}, key, key);
    });
  };
  if (aligned_by([](const placed_pass& each) { return each.process; })) return true;
  if (group_by(passes.front(), gpus_of).size() != passes.front().size()) return false;
  for (pass_group& files : passes) {
    std::map<std::set<std::uint32_t>, pass_group> by_gpus;
    for (const placed_pass& each : files) by_gpus[gpus_of(each)].push_back(each);
    files.clear();
    for (const auto& [gpus, group] : by_gpus) files.insert(files.end(), group.begin(), group.end());
  }
  return aligned_by(gpus_of);
}

class rank_finder {
 public:
  rank_finder(file_role role, std::vector<std::string>& warnings) : role_{role}, warnings_{&warnings} {}

  std::vector<pass_group> find(const pass_group& all) {
    if (role_ == file_role::passes) return {all};
    std::vector<pass_group> ranks;
    const auto places = group_by(all, [](const placed_pass& each) { return each.place; });
    for (const pass_group& place : places) {
      for (pass_group& rank : ranks_of_place(place)) ranks.push_back(std::move(rank));
    }
    if (role_ == file_role::ranks || places.size() == 1 || ranks.size() > places.size()) return ranks;
    if (!are_passes_in_folders(ranks)) return ranks;
    if (all.front().pass_folder.empty())
      note(
          "folders with different counters are joined as passes of one program; --files-are ranks keeps them "
          "apart");
    return {all};
  }

 private:
  void note(const std::string& text) {
    if (std::ranges::find(*warnings_, text) == warnings_->end()) warnings_->push_back(text);
  }

  /// Runs that were each given their own folder, or that landed on different hosts.
  static bool are_passes_in_folders(const std::vector<pass_group>& folders) {
    std::set<std::size_t> seen;
    for (const pass_group& folder : folders) {
      if (std::ranges::any_of(folder, is_in_workload)) return false;
      std::set<std::size_t> own;
      for (const placed_pass& each : folder) own.insert(each.pass->counter_set);
      if (own.size() > 1) own.erase(0);
      seen.merge(own);
      if (!own.empty()) return false;
    }
    return true;
  }

  std::vector<pass_group> ranks_of_place(const pass_group& place) {
    const auto is_main = [](const placed_pass& each) { return is_main_table(each.pass->path); };
    if (std::ranges::any_of(place, is_main)) return {place};
    if (role_ == file_role::detect && std::ranges::all_of(place, is_in_workload)) return {place};

    pass_group leading = place;
    if (std::ranges::any_of(place, is_counter_pass)) std::erase_if(leading, std::not_fn(is_counter_pass));
    std::vector<pass_group> ranks;
    if (role_ == file_role::ranks) {
      ranks = group_by(leading, [](const placed_pass& each) { return each.pass; });
    } else {
      ranks = ranks_by_counters(leading);
    }
    if (ranks.size() == 1) return {place};
    if (leading.size() < place.size()) attach_traces(place, ranks);
    return ranks;
  }

  /// A second pass with the same counters would add nothing, so files that share them are ranks.
  std::vector<pass_group> ranks_by_counters(const pass_group& files) {
    auto passes = group_by(
        files, [](const placed_pass& each) { return std::pair{each.pass_folder, each.pass->counter_set}; });
    const auto [fewest, most] = std::ranges::minmax_element(passes, {}, &pass_group::size);
    const std::size_t count = most->size();
    if (fewest->size() != count) {
      throw error{concat("cannot tell ranks from passes: ", count, " files have the counters of ",
                         most->front().pass->path.string(), ", and ", fewest->size(), " those of ",
                         fewest->front().pass->path.string(),
                         "; say --files-are ranks or --files-are passes")};
    }
    if (count == 1) {
      const bool side_by_side = files.front().pass_folder.empty() && files.size() > 1;
      if (side_by_side && group_by(files, gpus_of).size() > 1)
        note(
            "files from different GPUs are joined as passes of one program; --files-are ranks keeps them "
            "apart");
      return {files};
    }
    note(
        "files with the same counters are taken as ranks, each with its own dispatches; --files-are passes "
        "joins them");
    if (!align_ranks(passes)) {
      note(
          "nothing tells which process of one pass is which of another, so they are paired in the order of "
          "their names; give each rank its own folder, or keep all files apart with --files-are ranks");
    }
    std::vector<pass_group> ranks(count);
    for (const pass_group& pass : passes) {
      for (std::size_t rank = 0; rank < count; ++rank) ranks[rank].push_back(pass[rank]);
    }
    return ranks;
  }

  /// A kernel trace goes with the counters that the same process wrote.
  static void attach_traces(const pass_group& place, std::vector<pass_group>& ranks) {
    std::map<std::pair<std::string, std::string>, pass_group*> rank_of;
    for (pass_group& rank : ranks) {
      for (const placed_pass& each : rank) rank_of[{each.pass_folder, each.process}] = &rank;
    }
    for (const placed_pass& each : place) {
      const auto rank = rank_of.find({each.pass_folder, each.process});
      if (!is_counter_pass(each) && rank != rank_of.end()) rank->second->push_back(each);
    }
  }

  file_role role_;
  std::vector<std::string>* warnings_;
};

/// Leaves out what repeats another file: lists of dispatches, and a second format of one process's output.
inline pass_group distinct_passes(profile_files& files) {
  pass_group all;
  std::set<std::tuple<std::filesystem::path, std::string, std::size_t>> seen;
  for (pass_data& pass : files.passes) {
    placed_pass placed = place_pass(pass, files.root);
    const bool says_something = pass.counter_set != 0 || pass.has_times || is_workload_pass(pass.path);
    if (!says_something && pass.launches.empty() && files.passes.size() > 1)
      files.warnings.push_back(concat(pass.path.string(), " is left out: it has no dispatches"));
    if (says_something && seen.emplace(pass.path.parent_path(), placed.process, pass.counter_set).second)
      all.push_back(std::move(placed));
  }
  if (all.empty()) all.push_back(place_pass(files.passes.front(), files.root));
  return all;
}

inline std::vector<pass_data*> in_order_of_priority(const pass_group& group) {
  std::vector<pass_data*> passes;
  for (const placed_pass& each : group) passes.push_back(each.pass);
  auto main = std::ranges::find_if(passes, is_main_table, &pass_data::path);
  if (main == passes.end())
    main = std::ranges::find_if(passes, [](auto* pass) { return pass->counter_set != 0; });
  if (main != passes.end()) std::rotate(passes.begin(), main, main + 1);
  // rocprof v1 writes meaningless times in a pass that collects counters.
  const auto priority = [first = passes.front()](const pass_data* pass) {
    return pass == first ? 2 : int{equal_ignoring_case(file_stem(pass->path), "timestamps")};
  };
  sort_stably(passes, [&](const pass_data* a, const pass_data* b) { return priority(a) > priority(b); });
  return passes;
}

WAVEMETER_INLINE std::vector<rank_passes> group_ranks(profile_files& files, file_role role) {
  const std::vector<pass_group> groups = rank_finder{role, files.warnings}.find(distinct_passes(files));
  std::map<std::string, std::size_t> ranks_in_place;
  for (const pass_group& group : groups) ++ranks_in_place[group.front().place];

  std::vector<rank_passes> ranks;
  for (const pass_group& group : groups) {
    const placed_pass& first = group.front();
    std::filesystem::path name = first.place;
    if (name.empty() || ranks_in_place[first.place] > 1) {
      if (role == file_role::ranks && !first.pass_folder.empty()) name /= first.pass_folder;
      name /= first.process.empty() ? file_stem(first.pass->path) : first.process;
    }
    ranks.push_back({groups.size() > 1 ? name.string() : std::string{}, in_order_of_priority(group)});
  }
  return ranks;
}

}  // namespace wavemeter::detail
