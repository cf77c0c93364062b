#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/discover/users_tables.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <string_view>

namespace wavemeter::detail {

WAVEMETER_INLINE bool completes_folder(const found_folder& folder, const std::filesystem::path& file,
                                       file_promise promise) {
  if (is_main_table(file) || promise == file_promise::counters) return true;
  if (promise < file_promise::numbers) return false;
  if (is_named_by_profiler(file) || is_workload_pass(file)) return true;
  return promise == file_promise::likely_counters && !folder.has_pass_folders();
}

inline bool is_profilers_pass(const found_folder& folder, const found_file& file) {
  return has_counter_pass(file) && completes_folder(folder, file.path, file.content.promise);
}

/// Beside the files of one process, a user's table is one more pass, and its columns serve formulas.
inline bool holds_one_process(const found_folder& folder) {
  if (std::ranges::any_of(folder.files, is_main_table, &found_file::path)) return true;
  std::set<std::size_t> seen;
  for (const found_file& file : folder.files) {
    if (!is_profilers_pass(folder, file)) continue;
    for (const pass_data& pass : file.content.passes) {
      if (!seen.insert(pass.counter_set).second) return false;
    }
  }
  return !seen.empty();
}

/// The nearest pass folder that is or holds `path`; empty if there is none.
inline std::filesystem::path pass_folder_of(const found_folders& found, std::filesystem::path path) {
  for (; path.has_filename() && found.contains(path); path = path.parent_path()) {
    if (is_pass_folder(path.filename())) return path;
  }
  return {};
}

/// Where the files lie that decide what becomes of the doubtful ones.
class folder_census {
 public:
  explicit folder_census(const found_folders& found) : found_{&found} {
    for (const auto& [path, folder] : found) {
      for (const found_file& file : folder.files) count(path, folder, file);
      if (holds_one_process(folder)) of_one_process_.insert(&folder);
    }
  }

  enum class verdict { pass, extra_columns, users_table, below_profile };

  [[nodiscard]] verdict judge(const std::filesystem::path& path, const found_folder& folder) const {
    // In a pass folder without a profiler's file, whatever has numbers is the pass.
    const std::filesystem::path pass_folder = pass_folder_of(*found_, path);
    if (!pass_folder.empty()) return filled_.contains(pass_folder) ? verdict::users_table : verdict::pass;
    if (of_one_process_.contains(&folder)) return verdict::extra_columns;
    if (has_passes_ || (!traced_.empty() && !traced_.contains(path))) return verdict::users_table;
    for (auto above = path; above.has_filename() && found_->contains(above.parent_path());) {
      above = above.parent_path();
      if (doubtful_.contains(above) && traced_.empty()) return verdict::below_profile;
    }
    return verdict::pass;
  }

  /// Whether a file of times alone, which no profiler named, could only be mistaken for a rank.
  [[nodiscard]] bool has_spare_times(const found_folder& folder, const found_file& file) const {
    return has_timed_passes_ && std::ranges::any_of(file.content.passes, &pass_data::has_times) &&
           !is_named_by_profiler(file.path) && !is_workload_pass(file.path) &&
           !with_counters_.contains(&folder) && pass_folder_of(*found_, file.path.parent_path()).empty();
  }

 private:
  void count(const std::filesystem::path& path, const found_folder& folder, const found_file& file) {
    if (!has_counter_pass(file)) {
      if (!file.content.passes.empty() && is_named_by_profiler(file.path)) traced_.insert(path);
      return;
    }
    const std::filesystem::path pass_folder = pass_folder_of(*found_, path);
    const bool is_sure = is_profilers_pass(folder, file);
    with_counters_.insert(&folder);
    has_passes_ = has_passes_ || is_sure || !pass_folder.empty();
    has_timed_passes_ = has_timed_passes_ || (is_sure && file.content.passes.front().has_times);
    if (is_sure) filled_.insert(pass_folder);
    if (!is_sure) doubtful_.insert(path);
  }

  const found_folders* found_;
  bool has_passes_ = false;
  bool has_timed_passes_ = false;
  /// The pass folders with a profiler's counters, the folders with its traces, and those with other numbers.
  std::set<std::filesystem::path> filled_;
  std::set<std::filesystem::path> traced_;
  std::set<std::filesystem::path> doubtful_;
  std::set<const found_folder*> of_one_process_;
  std::set<const found_folder*> with_counters_;
};

inline void leave_out(found_file& file, std::string_view cause) {
  file.content = {};
  file.content.warnings = {fmt::format("{} is left out: {}", file.path.string(), cause)};
}

/// Returns whether the file stays, as a user's.
inline bool sort_out_file(const folder_census& census, const found_folder& folder, found_file& file) {
  using verdict = folder_census::verdict;
  constexpr std::string_view is_users =
      "it has no counter of a known arch, so it is taken as a table of your own";
  const std::optional<error> fault = file.content.fault;
  if (!fault && !has_counter_pass(file)) {
    if (census.has_spare_times(folder, file)) leave_out(file, is_users);
    return false;
  }
  const verdict judged = completes_folder(folder, file.path, file.content.promise)
                             ? verdict::pass
                             : census.judge(file.path.parent_path(), folder);
  if (fault && judged == verdict::pass) throw error{fault->where(), fault->cause()};
  if (fault && judged == verdict::extra_columns) leave_out(file, fault->what());
  if (judged == verdict::users_table) leave_out(file, is_users);
  if (judged == verdict::below_profile)
    leave_out(file, "it has no counter of a known arch, and a folder above it has a table too");
  return judged == verdict::extra_columns;
}

WAVEMETER_INLINE std::set<std::filesystem::path> sort_out_users_tables(found_folders& found) {
  const folder_census census{found};
  std::set<std::filesystem::path> kept;
  for (auto& [path, folder] : found) {
    for (found_file& file : folder.files) {
      if (sort_out_file(census, folder, file)) kept.insert(file.path);
    }
  }
  return kept;
}

}  // namespace wavemeter::detail
