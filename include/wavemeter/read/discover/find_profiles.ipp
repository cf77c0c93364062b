#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/read/discover/file_names.hpp>
#include <wavemeter/read/discover/find_profiles.hpp>
#include <wavemeter/read/discover/list_folder.hpp>
#include <wavemeter/read/discover/users_tables.hpp>
#include <wavemeter/read/formats/any_file.hpp>

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

namespace wavemeter::detail {

class profile_finder {
 public:
  explicit profile_finder(const load_options& options) : options_{&options} {}

  void search(const std::filesystem::path& path) {
    std::error_code failure;
    const std::filesystem::path real = std::filesystem::canonical(path, failure);
    // A link may lead back up the tree.
    if (std::ranges::find(above_, real) != above_.end()) return;

    // A folder that cannot be listed may hold profiles: it must fail, not vanish.
    const std::optional<found_folder> folder = try_to_list(path);
    if (!folder || is_laid_out_by_profiler(*folder)) {
      found_.push_back(path);
      return;
    }
    const std::size_t found_before = found_.size();
    above_.push_back(real);
    for (const std::filesystem::path& child : folder->subfolders) search(child);
    above_.pop_back();
    // So may a link that leads nowhere, unless it is named like a file.
    for (const std::filesystem::path& link : folder->broken_links) {
      if (!link.has_extension()) found_.push_back(link);
    }

    // Above other profiles it takes counters to be one, or `load` would pool those below. The root is the
    // tree itself then, whatever lies about in it.
    const bool is_above_others = found_.size() > found_before;
    if (is_above_others && above_.empty()) return;
    const auto makes_profile = [&](const found_file& file) {
      const file_promise promise = promise_of(file);
      return is_above_others ? completes_folder(*folder, file.path, promise)
                             : promise != file_promise::nothing;
    };
    if (std::ranges::any_of(folder->files, makes_profile) ||
        (!is_above_others && std::ranges::any_of(folder->broken_links, has_table_extension)))
      found_.push_back(path);
  }

  [[nodiscard]] std::vector<std::filesystem::path> take() { return std::move(found_); }

 private:
  static std::optional<found_folder> try_to_list(const std::filesystem::path& path) {
    try {
      return list_folder(path, has_table_extension);
    } catch (const error&) {
      return std::nullopt;
    }
  }

  /// Then its subfolders are its own parts.
  [[nodiscard]] bool is_laid_out_by_profiler(const found_folder& folder) const {
    const auto is_profilers = [&](const found_file& file) {
      return is_named_by_profiler(file.path) && (is_main_table(file.path) || !is_own(file));
    };
    return folder.has_pass_folders() || std::ranges::any_of(folder.broken_links, is_named_by_profiler) ||
           std::ranges::any_of(folder.files, is_profilers);
  }

  [[nodiscard]] bool is_own(const found_file& file) const {
    try {
      return is_own_output(input_text::of_file(file.path, false), *options_);
    } catch (const error&) {
      return false;
    }
  }

  /// A file that cannot be read may be a profile's.
  [[nodiscard]] file_promise promise_of(const found_file& file) const {
    try {
      return peek_at_file(input_text::of_file(file.path, false), *options_);
    } catch (const error&) {
      return file_promise::dispatches;
    }
  }

  const load_options* options_;
  std::vector<std::filesystem::path> above_;
  std::vector<std::filesystem::path> found_;
};

WAVEMETER_INLINE std::vector<std::filesystem::path> find_profile_folders(const std::filesystem::path& root,
                                                                         const load_options& options) {
  profile_finder finder{options};
  finder.search(root);
  return finder.take();
}

}  // namespace wavemeter::detail
