#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/discover/list_folder.hpp>

#include <algorithm>
#include <set>
#include <system_error>

namespace wavemeter::detail {

/// One run can write several formats, and its JSON is the slowest to read. Only for samples is it the better
/// one.
inline void drop_repeating_json(std::vector<found_file>& files) {
  if (std::ranges::none_of(files, is_json_results, &found_file::path)) return;
  std::set<std::string> in_other_format;
  std::set<std::string> sampled;
  for (const found_file& file : files) {
    if (is_named_for_samples(file.path)) sampled.insert(process_prefix(file.path));
    if (!is_json_results(file.path) && is_named_by_profiler(file.path))
      in_other_format.insert(process_prefix(file.path));
  }
  std::erase_if(files, [&](const found_file& file) {
    const std::string prefix = process_prefix(file.path);
    return is_json_results(file.path) && in_other_format.contains(prefix) && !sampled.contains(prefix);
  });
}

WAVEMETER_INLINE found_folder list_folder(const std::filesystem::path& folder,
                                          const std::function<bool(const std::filesystem::path&)>& wanted) {
  found_folder found;
  std::error_code failure;
  std::filesystem::directory_iterator entry{folder.empty() ? "." : folder, failure};
  for (; !failure && entry != std::filesystem::directory_iterator{}; entry.increment(failure)) {
    const std::filesystem::path name = entry->path().filename();
    std::error_code ignored;
    if (name.native().starts_with('.') || name.native().starts_with("~$") || name == "__MACOSX") continue;
    if (entry->is_directory(ignored)) {
      found.subfolders.push_back(folder / name);
    } else if (!entry->is_regular_file(ignored)) {
      if (!entry->exists(ignored)) found.broken_links.push_back(folder / name);
    } else if (wanted(name)) {
      found.files.push_back({folder / name, entry->file_size(ignored)});
    }
  }
  if (failure)
    throw error{{.file = folder.string()}, fmt::format("cannot list the folder: {}", failure.message())};
  // rocprof-compute may keep the databases that it made pmc_perf.csv from.
  if (std::ranges::any_of(found.files, is_main_table, &found_file::path))
    std::erase_if(found.files, [](const found_file& file) { return has_database_extension(file.path); });
  drop_repeating_json(found.files);
  sort_stably(found.files, [](const found_file& a, const found_file& b) {
    return natural_less(a.path.native(), b.path.native());
  });
  std::ranges::sort(found.subfolders);
  std::ranges::sort(found.broken_links);
  return found;
}

WAVEMETER_INLINE bool found_folder::has_pass_folders() const {
  const auto is_pass = [](const std::filesystem::path& path) { return is_pass_folder(path.filename()); };
  return std::ranges::any_of(subfolders, is_pass) || std::ranges::any_of(broken_links, is_pass);
}

}  // namespace wavemeter::detail
