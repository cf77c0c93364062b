#pragma once

// Which of a folder's files, named KIND_PASS_PID, are the tables of one pass.

#include <wavemeter/read/discover/list_folder.hpp>

#include <filesystem>
#include <span>

namespace wavemeter::detail {

/// Whether by their names the two are tables of one pass and process.
bool is_same_split_pass(const std::filesystem::path& a, const std::filesystem::path& b);

/// Reads each such pass into the content of its `counters` file. Its other tables, and the `results_*` files
/// that repeat them, leave the folder.
void read_split_passes(std::span<found_folder* const> folders, const load_options& options);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/discover/split_passes.ipp>
#endif
