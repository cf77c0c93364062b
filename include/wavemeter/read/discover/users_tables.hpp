#pragma once

// Tells a profiler's counter files from the tables that users keep beside them.

#include <wavemeter/read/discover/list_folder.hpp>

#include <filesystem>
#include <map>
#include <set>

namespace wavemeter::detail {

using found_folders = std::map<std::filesystem::path, found_folder>;

/// Whether `file`, whose header makes this promise, makes `folder` a whole profile, without its subfolders.
bool completes_folder(const found_folder& folder, const std::filesystem::path& file, file_promise promise);

/// Leaves out, with a warning, each table of a user's that would become a rank or come between the real ones.
/// Returns those that stay, as one more pass of a process.
std::set<std::filesystem::path> sort_out_users_tables(found_folders& found);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/discover/users_tables.ipp>
#endif
