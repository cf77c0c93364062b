#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <cmath>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

inline bool accumulates(std::string_view counter) {
  return counter.ends_with(accumulator_suffix) || equal_ignoring_case(counter, raw_accumulator);
}

WAVEMETER_INLINE std::vector<multiplexed_column> multiplexed_columns(const counter_sets& sets) {
  std::vector<multiplexed_column> columns;
  std::unordered_map<std::string_view, std::size_t> places;
  for (set_id set = 0; set < sets.size(); ++set) {
    for (const std::string& name : sets[set]) {
      const auto [place, is_new] = places.try_emplace(name, columns.size());
      if (is_new) columns.push_back({name});
      // The raw accumulator is another quantity in each set.
      if (is_new || !accumulates(name)) columns[place->second].sets.push_back(set);
    }
  }
  for (set_id set = 0; set < sets.size(); ++set) {
    if (std::ranges::none_of(sets[set], accumulates)) continue;
    for (const std::string& name : sets[set]) {
      multiplexed_column& first = columns[places.at(name)];
      if (first.sets == std::vector{set}) {
        first.pass = set + 1;
      } else {
        columns.push_back({name, set + 1, {set}});
      }
    }
  }
  return columns;
}

WAVEMETER_INLINE std::string set_marker_name(std::span<const std::string> counters) {
  std::vector<std::string> sorted{counters.begin(), counters.end()};
  std::ranges::sort(sorted);
  return concat(set_marker_prefix, join(sorted, ";"));
}

WAVEMETER_INLINE std::vector<std::string> counters_marked_by(std::string_view marker) {
  std::vector<std::string> names;
  for (const std::string_view name : split(marker.substr(set_marker_prefix.size()), ';'))
    names.push_back(folded_name(name));
  return names;
}

WAVEMETER_INLINE void multiplexing_tally::add_group(std::string_view kernel, std::size_t launches,
                                                    std::size_t sets_met, double nanoseconds) {
  constexpr std::size_t most_named = 3;
  constexpr std::size_t longest_name = 60;
  launches_ += launches;
  nanoseconds_ += nanoseconds;
  if (sets_met >= sets_) return;
  ++short_count_;
  short_launches_ += launches;
  short_nanoseconds_ += nanoseconds;
  const auto place = std::ranges::find_if(
      short_groups_, [&](const short_group& each) { return each.nanoseconds < nanoseconds; });
  std::string name = concat(kernel.substr(0, longest_name), kernel.size() > longest_name ? "..." : "");
  short_groups_.insert(place, {std::move(name), launches, sets_met, nanoseconds});
  if (short_groups_.size() > most_named) short_groups_.pop_back();
}

WAVEMETER_INLINE void multiplexing_tally::append_to(std::vector<std::string>& warnings, like_launches alike,
                                                    std::string_view remedy) const {
  if (sets_ < 2 || launches_ == 0) return;
  warnings.push_back(concat("the counters are multiplexed: each launch counted one of ", sets_,
                            " sets, and takes the others from launches of the same kernel",
                            alike == like_launches::same_shape ? " and sizes" : "",
                            " on its GPU, which must all do like work"));
  if (short_count_ == 0) return;
  std::vector<std::string> named;
  named.reserve(short_groups_.size());
  for (const short_group& group : short_groups_) {
    named.push_back(concat(group.kernel, " (", counted(group.sets_met, "set", "sets"), " in ",
                           counted(group.launches, "launch", "launches"), ')'));
  }
  const std::size_t unnamed = short_count_ - named.size();
  const double share = std::round(1000 * short_nanoseconds_ / nanoseconds_) / 10;
  warnings.push_back(concat("kernels with ", short_launches_, " of the ", launches_, " launches",
                            nanoseconds_ > 0 ? concat(" (", share, "% of the time)") : "",
                            " met too few of the ", sets_,
                            " sets, so metrics that need the others leave them out: ", join(named, ", "),
                            unnamed > 0 ? concat(" and ", unnamed, " more") : "", "; ", remedy));
}

}  // namespace wavemeter::detail
