#pragma once

// Multiplexing: each launch counts one set of counters, and takes the others from launches like it. These are
// the rules that the readers and the multiplexer share.

#include <wavemeter/data/column_index.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// Which launches on one GPU may stand in for each other, when each counts only some of the counters.
enum class like_launches {
  same_shape,   ///< Those of one kernel with equal grid, workgroup and LDS sizes.
  same_kernel,  ///< All those of one kernel.
};

namespace detail {

using set_id = std::uint32_t;
inline constexpr set_id no_set = ~set_id{0};

/// The names of the counters in each set.
using counter_sets = std::vector<std::vector<std::string>>;

/// Equal for like launches. `place` is a GPU, or a process's GPU.
struct likeness {
  std::uint64_t place = 0;
  std::uint64_t kernel = 0;
  std::uint64_t grid = 0;
  std::uint64_t workgroup = 0;
  std::uint64_t lds = 0;

  friend bool operator==(const likeness&, const likeness&) = default;

  [[nodiscard]] likeness under(like_launches alike) const {
    return alike == like_launches::same_kernel ? likeness{place, kernel} : *this;
  }

  struct hash {
    std::size_t operator()(const likeness& key) const {
      constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
      return (((key.place * odd + key.kernel) * odd + key.grid) * odd + key.workgroup) * odd + key.lds;
    }
  };
};

/// A column of multiplexed launches, and the sets that it can come from.
struct multiplexed_column {
  std::string name{};
  pass_id pass = 0;
  std::vector<set_id> sets{};
};

/// A column per counter. Then, as a formula with an accumulator reads all it can from the same launch, a copy
/// of each counter that such a set shares with others.
std::vector<multiplexed_column> multiplexed_columns(const counter_sets& sets);

/// The launch that gives a column its value for a launch of set `own`: itself, else one of its round, else
/// one of the round before. The two functions give a set's launch there, or `none`.
template <class Launch>
Launch donor_of(std::span<const set_id> sets, set_id own, Launch none, auto in_round, auto in_round_before) {
  if (std::ranges::find(sets, own) != sets.end()) return in_round(own);
  for (const set_id set : sets) {
    if (const Launch found = in_round(set); found != none) return found;
  }
  for (const set_id set : sets) {
    if (const Launch found = in_round_before(set); found != none) return found;
  }
  return none;
}

/// A set's marker is a column that has a value in the launches which counted the set. Its name lists the
/// counters, so that a database or a summary keeps the sets with no more said.
inline constexpr std::string_view set_marker_prefix = "counted together:";
std::string set_marker_name(std::span<const std::string> counters);
/// The counters that a marker lists, folded.
std::vector<std::string> counters_marked_by(std::string_view marker);

/// Adds up how groups of like launches were counted, and words the warnings.
class multiplexing_tally {
 public:
  explicit multiplexing_tally(std::size_t sets) : sets_{sets} {}

  void add_group(std::string_view kernel, std::size_t launches, std::size_t sets_met, double nanoseconds);
  /// `remedy` is what to do about groups that did not meet every set.
  void append_to(std::vector<std::string>& warnings, like_launches alike, std::string_view remedy) const;

 private:
  struct short_group {
    std::string kernel;
    std::size_t launches;
    std::size_t sets_met;
    double nanoseconds;
  };

  std::size_t sets_;
  std::size_t launches_ = 0;
  double nanoseconds_ = 0;
  std::size_t short_launches_ = 0;
  double short_nanoseconds_ = 0;
  /// The few that took longest, in that order, and how many there were.
  std::vector<short_group> short_groups_;
  std::size_t short_count_ = 0;
};

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/data/multiplexing.ipp>
#endif
