#pragma once

#include <wavemeter/read/discover/find_files.hpp>

namespace wavemeter::detail {

/// Finds the passes whose launches take turns at sets of counters, and completes each launch. The processes
/// of such a run all get the same columns, even one that ended before it met every set.
void complete_multiplexed_passes(profile_files& files);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/multiplexed.ipp>
#endif
