#pragma once

#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/join/joined_source.hpp>

#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// One rank's dispatches, with the columns of all its passes.
struct rank_table {
  /// In the order of their ids. Kernels are numbered as in the main pass.
  launch_table launches{};
  std::shared_ptr<const std::vector<std::string>> kernel_names{};
  /// In the order of priority, and of `rank.places`.
  std::vector<column_info> columns{};
  joined_rank rank{};
  std::vector<std::string> warnings{};
};

/// Joins passes to the first, on GPU, kernel name, grid size and the number of such launches before.
rank_table join_passes(std::span<pass_data* const> passes, unsigned threads);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/join.ipp>
#endif
