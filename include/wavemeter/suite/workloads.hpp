#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/read/load_options.hpp>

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

/// The profiles under `root`, broken ones included, in order of their names.
std::vector<found_workload> find_workloads(const std::filesystem::path& root, const load_options& options);

/// What to call a profile by itself: its folder, and the one above if the folder is named after the GPU.
std::string workload_name(const std::filesystem::path& path);

/// Whether `path`, which need not exist, is `folder` or lies under it.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/suite/workloads.ipp>
#endif
