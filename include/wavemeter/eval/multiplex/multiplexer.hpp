#pragma once

#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/eval/multiplex/set_layout.hpp>
#include <wavemeter/eval/summary/row_gatherer.hpp>

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

/// Records launches that can each count only one set of the counters. A round is a launch of each set.
///
/// With `alike`, like launches take turns, and each becomes a dispatch with what it lacks from its round.
/// Without, the caller runs the same work once per set, and the n-th like launches of the runs become one.
///
/// Launches may be committed in any order, by one thread at a time. Once warm, taking turns allocates
/// nothing.
class multiplexer {
  struct round;

 public:
  struct turn {
    set_id set = 0;
    /// Laid out as `set_layout` says; missing to begin with.
    std::span<double> values{};
    round* of = nullptr;
    bool is_committed = false;
  };

  multiplexer(const schema_info& schema, const counter_sets& sets, std::optional<like_launches> alike,
              const recording_maker& compile);

  [[nodiscard]] const set_layout& layout() const { return layout_; }
  /// The number for `likeness::kernel`.
  std::uint32_t kernel(std::string_view name) { return rows_.add_kernel(name); }

  /// Without `alike`: the launches from now on belong to the run that counts this set.
  void start_run(set_id set) { run_ = set; }
  /// Gives a launch its set. The turn is good until it is committed.
  turn& next(const likeness& launch);
  void commit(turn& counted);

  /// Completes the last rounds.
  [[nodiscard]] summary finish() &&;

 private:
  struct group {
    std::uint32_t kernel = 0;
    /// In the current run, if there are runs.
    std::size_t started = 0;
    set_id run = 0;
    std::size_t committed = 0;
    double nanoseconds = 0;
    std::vector<round*> open{};
    round* latest_whole = nullptr;
  };
  struct round {
    group* of = nullptr;
    std::size_t number = 0;
    std::size_t committed = 0;
    std::vector<turn> turns{};
    std::vector<double> values{};
  };

  void open_round(group& launches);
  void close_round(round& whole);
  void record_each(const round& launches, const round* before);
  void record_as_one(round& launches);
  void record(const turn& launch, set_id own, const round& within, const round* before);
  std::vector<std::string> finish_turns();
  std::vector<std::string> finish_runs();

  set_layout layout_;
  std::optional<like_launches> alike_;
  row_gatherer rows_;
  std::vector<double> row_;
  set_id run_ = 0;
  std::size_t outstanding_ = 0;
  std::unordered_map<likeness, group*, likeness::hash> places_;
  /// Deques, as turns and rounds point into them.
  std::deque<group> groups_;
  std::deque<round> rounds_;
  std::vector<round*> spare_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/multiplex/multiplexer.ipp>
#endif
