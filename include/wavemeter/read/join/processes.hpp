#pragma once

// Parts a table by process, and puts the parts of a pass together again.

#include <wavemeter/read/formats/pass.hpp>

#include <span>
#include <vector>

namespace wavemeter::detail {

/// Replaces each pass that holds several processes with a pass for each.
void part_by_process(std::vector<pass_data>& passes);

/// The processes of one pass as one table. They have the same columns, in any order.
pass_data stack_processes(std::span<const pass_data* const> parts);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/processes.ipp>
#endif
