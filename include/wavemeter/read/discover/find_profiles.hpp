#pragma once

#include <wavemeter/read/load_options.hpp>

#include <filesystem>
#include <vector>

namespace wavemeter::detail {

/// The folders in a tree that are profiles, broken ones included. It reads no more of a file than its header.
std::vector<std::filesystem::path> find_profile_folders(const std::filesystem::path& root,
                                                        const load_options& options);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/discover/find_profiles.ipp>
#endif
