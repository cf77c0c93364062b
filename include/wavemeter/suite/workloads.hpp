#pragma once

#include <wavemeter/core/config.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// A profile in a tree of them.
struct found_workload {
  /// Its path from the root, such as "app/MI200".
  std::string name{};
  std::filesystem::path path{};
};

/// The profiles under `root`, by name. They are told by their files' names where possible, so that a broken
/// one is found too. Hidden folders are left out.
std::vector<found_workload> find_workloads(const std::filesystem::path& root);

/// What to call a profile by itself: its folder, and the one above if the folder is named after the GPU.
std::string workload_name(const std::filesystem::path& path);

/// Whether `path`, which need not exist, is `folder` or lies under it.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/suite/workloads.ipp>
#endif
