#pragma once

#include <wavemeter/read/discover/find_files.hpp>
#include <wavemeter/read/load_options.hpp>

#include <string>
#include <vector>

namespace wavemeter::detail {

/// The passes of one process, the main table first and the others in the order of their priority.
struct rank_passes {
  std::string name{};
  std::vector<pass_data*> passes{};
};

/// Tells passes from ranks. What is assumed goes to the warnings; what cannot be told is an error.
std::vector<rank_passes> group_ranks(profile_files& files, file_role role);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/ranks.ipp>
#endif
