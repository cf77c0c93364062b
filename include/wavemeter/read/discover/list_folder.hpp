#pragma once

#include <wavemeter/read/formats/any_file.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

namespace wavemeter::detail {

struct found_file {
  std::filesystem::path path{};
  std::uintmax_t size = 0;
  identified_content content{};
  bool is_read = false;
};

inline bool has_counter_pass(const found_file& file) {
  return std::ranges::any_of(file.content.passes, &pass_data::has_counters);
}

struct found_folder {
  std::vector<found_file> files{};
  std::vector<std::filesystem::path> subfolders{};
  /// Links that lead nowhere, whatever their names.
  std::vector<std::filesystem::path> broken_links{};

  [[nodiscard]] bool has_pass_folders() const;
};

/// The visible subfolders, and the visible files that `wanted` accepts, in natural order and not yet read.
found_folder list_folder(const std::filesystem::path& folder,
                         const std::function<bool(const std::filesystem::path&)>& wanted);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/discover/list_folder.ipp>
#endif
