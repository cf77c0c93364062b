#pragma once

#include <wavemeter/read/join/ranks.hpp>

#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// Warns of ranks that should perhaps not be added up: those that lack a pass, ran another program or are
/// copies.
void warn_of_unlike_ranks(std::span<const rank_passes> ranks, std::vector<std::string>& warnings);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/rank_doubts.ipp>
#endif
