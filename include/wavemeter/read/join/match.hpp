#pragma once

// Which row of one pass is which launch of another.

#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/join/joined_source.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

std::vector<row_index> rows_by_id(const pass_data& pass);

/// What tells apart the launches of one kernel, with one grid size, on one GPU.
enum class launch_identity {
  order,  ///< For different runs: how many such launches came before.
  id,     ///< For one run: Dispatch_Id, else Correlation_Id. The order, if the files share neither.
};

/// For each of `launches`, which are those of `main` in the order of their ids, the row of `pass` that is the
/// same launch, or `absent_row`.
std::vector<row_index> matching_rows(std::span<const launch> launches, const pass_data& main,
                                     const pass_data& pass, launch_identity identity);

/// The warning for a pass in which `rows` are a profile's dispatches; empty if it has them all. `what` is
/// "counters are", say.
std::string lack_in(std::span<const row_index> rows, std::string_view what);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/match.ipp>
#endif
