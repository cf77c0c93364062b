#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/io/input_text.hpp>
#include <wavemeter/read/io/limits.hpp>
#include <wavemeter/read/join/rank_doubts.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

namespace wavemeter::detail {

/// "a, b, c and 5 more".
inline std::string first_few(std::span<const std::string> names) {
  constexpr std::size_t most = 3;
  if (names.size() <= most) return join(names, ", ");
  return fmt::format("{} and {} more", join(names.first(most), ", "), names.size() - most);
}

inline std::string some_ranks(std::span<const std::string> names) {
  return concat(names.size() == 1 ? "rank " : "ranks ", first_few(names));
}

/// As written, by their folded names.
inline std::map<std::string, std::string> counters_of_rank(const rank_passes& rank) {
  std::map<std::string, std::string> counters;
  for (const pass_data* pass : rank.passes) {
    for (const column_info& column : pass->columns) {
      if (is_counter_column(column)) counters.emplace(folded_name(column.name), column.name);
    }
  }
  return counters;
}

inline void warn_of_lacking_passes(std::span<const rank_passes> ranks, std::vector<std::string>& warnings) {
  struct like_ranks {
    std::vector<std::string> names{};
    std::map<std::string, std::string> counters{};
  };
  std::map<std::set<std::size_t>, std::size_t> kind_of;
  std::vector<like_ranks> kinds;
  for (const rank_passes& rank : ranks) {
    std::set<std::size_t> sets;
    for (const pass_data* pass : rank.passes) sets.insert(pass->counter_set);
    const auto [kind, is_new] = kind_of.try_emplace(sets, kinds.size());
    if (is_new) kinds.push_back({.counters = counters_of_rank(rank)});
    kinds[kind->second].names.push_back(rank.name);
  }
  std::map<std::string, std::string> all;
  for (const like_ranks& kind : kinds) all.insert(kind.counters.begin(), kind.counters.end());
  for (const like_ranks& kind : kinds) {
    std::vector<std::string> lacking;
    for (const auto& [key, name] : all) {
      if (!kind.counters.contains(key)) lacking.push_back(name);
    }
    if (lacking.empty()) continue;
    warnings.push_back(
        fmt::format("a pass is missing for {}, perhaps as a run failed or a file was not copied; metrics "
                    "that need {} cover only the other ranks",
                    some_ranks(kind.names), first_few(lacking)));
  }
}

inline void warn_of_lacking_times(std::span<const rank_passes> ranks, std::vector<std::string>& warnings) {
  std::vector<std::string> untimed;
  for (const rank_passes& rank : ranks) {
    if (std::ranges::none_of(rank.passes, &pass_data::has_times)) untimed.push_back(rank.name);
  }
  if (untimed.empty() || untimed.size() == ranks.size()) return;
  warnings.push_back(
      fmt::format("no file has times for {}, perhaps as a kernel trace is missing; times and rates cover "
                  "only the other ranks",
                  some_ranks(untimed)));
}

/// Without the runtime's own, which any program may launch.
inline std::set<std::string_view> kernels_of_program(const pass_data& pass) {
  std::set<std::uint32_t> numbers;
  for (const launch& each : pass.launches) numbers.insert(each.kernel);
  std::set<std::string_view> kernels;
  for (const std::uint32_t number : numbers) {
    const std::string& name = (*pass.kernel_names)[number];
    if (!name.starts_with("__amd_rocclr_")) kernels.insert(name);
  }
  return kernels;
}

inline void warn_of_other_programs(std::span<const rank_passes> ranks, std::vector<std::string>& warnings) {
  const std::set<std::string_view> first = kernels_of_program(*ranks.front().passes.front());
  std::vector<std::string> others;
  for (const rank_passes& rank : ranks.subspan(1)) {
    const std::set<std::string_view> own = kernels_of_program(*rank.passes.front());
    const auto is_shared = [&](std::string_view kernel) { return first.contains(kernel); };
    if (!first.empty() && !own.empty() && std::ranges::none_of(own, is_shared)) others.push_back(rank.name);
  }
  if (others.empty()) return;
  warnings.push_back(fmt::format(
      "rank {} has no kernel in common with {}; if they are different programs, open one at a time",
      ranks.front().name, some_ranks(others)));
}

inline std::size_t hash_of_start(const std::filesystem::path& file) {
  return string_hash{}(input_text::of_file(file, false).head(mebibyte));
}

using ranks_of_files = std::map<std::filesystem::path, const rank_passes*>;

/// Adds each file that has the size and the start of an earlier one of another rank.
inline void find_copies(const ranks_of_files& files,
                        std::map<std::filesystem::path, std::filesystem::path>& original_of) {
  std::map<std::uintmax_t, std::vector<std::filesystem::path>> by_size;
  for (const auto& [path, rank] : files) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (!failure) by_size[size].push_back(path);
  }
  for (const auto& [size, paths] : by_size) {
    if (paths.size() == 1) continue;
    std::map<std::size_t, std::filesystem::path> by_start;
    for (const std::filesystem::path& path : paths) {
      const auto [first, is_new] = by_start.try_emplace(hash_of_start(path), path);
      if (!is_new && files.at(first->second) != files.at(path)) original_of.emplace(path, first->second);
    }
  }
}

/// Only files whose last dispatches agree are looked at again.
inline void warn_of_copies(std::span<const rank_passes> ranks, std::vector<std::string>& warnings) {
  std::map<std::tuple<double, std::size_t, std::string_view>, ranks_of_files> alike;
  for (const rank_passes& rank : ranks) {
    for (const pass_data* pass : rank.passes) {
      if (!pass->has_counters() || pass->launches.empty()) continue;
      // Without timestamps, two ranks may well write the same.
      if (const double start = pass->launches.back().start; !is_missing(start))
        alike[{start, pass->counter_set, pass->process}].emplace(pass->path, &rank);
    }
  }
  std::map<std::filesystem::path, std::filesystem::path> original_of;
  for (const auto& [key, files] : alike) {
    if (files.size() > 1) find_copies(files, original_of);
  }
  if (original_of.empty()) return;
  const auto& [copy, original] = *original_of.begin();
  warnings.push_back(
      fmt::format("{} looks like a copy of {}; as a rank of its own, it makes those dispatches count twice",
                  copy.string(), original.string()));
}

WAVEMETER_INLINE void warn_of_unlike_ranks(std::span<const rank_passes> ranks,
                                           std::vector<std::string>& warnings) {
  if (ranks.size() < 2) return;
  warn_of_copies(ranks, warnings);
  warn_of_other_programs(ranks, warnings);
  warn_of_lacking_passes(ranks, warnings);
  warn_of_lacking_times(ranks, warnings);
}

}  // namespace wavemeter::detail
