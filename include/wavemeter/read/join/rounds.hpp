#pragma once

#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <span>

namespace wavemeter::detail {

/// Gives each launch of a multiplexed pass the counters of the other sets, from its round. `set_of` is by
/// row, and the names in `sets` are those of the pass's columns, where it has them.
void fill_from_rounds(pass_data& pass, const counter_sets& sets, std::span<const set_id> set_of,
                      like_launches alike, multiplexing_tally& tally);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/join/rounds.ipp>
#endif
