#pragma once

// What a kernel trace adds to the counters of its own run: times, and dynamic LDS.

#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/join/match.hpp>

#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// rocprofv3's list of a process's dispatches, with times and without counters.
bool is_kernel_trace(const pass_data& pass);

/// The LDS size of each launch as the pass has it, from its trace if possible; empty if it has none.
std::vector<double> lds_sizes(const pass_data& pass);
bool has_total_lds(const pass_data& pass);

/// Gives `counters` what it lacks and `trace` has. Returns the trace's row for each of its launches.
row_map take_from_trace(pass_data& counters, const pass_data& trace);

/// Does that for each trace that lies beside the counters of its process. Returns the passes that are left.
std::vector<pass_data*> absorb_traces(std::span<pass_data* const> passes, std::vector<std::string>& warnings);

/// The warning for a trace that belongs to no rank.
std::string trace_without_counters(const pass_data& trace);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/traces.ipp>
#endif
