#pragma once

#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/load_options.hpp>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// The files of a profile, read and not yet joined.
struct profile_files {
  /// The folder that was opened, or that of the file.
  std::filesystem::path root{};
  /// In natural order of their paths, each with the system information that lies nearest to it. A user's own
  /// tables come last.
  std::vector<pass_data> passes{};
  std::vector<measured_ceilings> ceilings{};
  /// The names of the columns of text.
  std::set<std::string> labels{};
  std::vector<std::string> warnings{};
};

/// Reads one counter file and the system information beside it, or all that a folder holds. Subfolders are
/// searched only where a folder has no counters itself. Finding no counter file is an error.
profile_files find_profile_files(const std::filesystem::path& path, const load_options& options);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/discover/find_files.ipp>
#endif
