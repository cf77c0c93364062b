#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/multiplex/multiplexer.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE multiplexer::multiplexer(const schema_info& schema, const counter_sets& sets,
                                          std::optional<like_launches> alike, const recording_maker& compile)
    : layout_{schema, sets, alike && sets.size() > 1, compile},
      alike_{alike},
      rows_{layout_.plan},
      row_(rows_.width()) {}

WAVEMETER_INLINE void multiplexer::open_round(group& launches) {
  if (spare_.empty()) {
    round& made = rounds_.emplace_back();
    std::size_t width = 0;
    for (const set_layout::of_set& set : layout_.sets) width += set.width;
    made.values.resize(width);
    std::span<double> rest = made.values;
    for (set_id set = 0; set < layout_.sets.size(); ++set) {
      made.turns.push_back({set, rest.first(layout_.sets[set].width), &made});
      rest = rest.subspan(layout_.sets[set].width);
    }
    spare_.push_back(&made);
  }
  round& fresh = *launches.open.emplace_back(spare_.back());
  spare_.pop_back();
  fresh.of = &launches;
  fresh.number = launches.started;
  fresh.committed = 0;
  for (turn& each : fresh.turns) each.is_committed = false;
  std::ranges::fill(fresh.values, missing_value);
}

WAVEMETER_INLINE multiplexer::turn& multiplexer::next(const likeness& launch) {
  // With one set there is nothing to borrow, and so no reason to remember every shape.
  const like_launches alike =
      layout_.sets.size() == 1 ? like_launches::same_kernel : alike_.value_or(like_launches::same_shape);
  group*& known = places_[launch.under(alike)];
  if (known == nullptr) known = &groups_.emplace_back(group{static_cast<std::uint32_t>(launch.kernel)});
  group& launches = *known;
  turn* given = nullptr;
  if (alike_) {
    const std::size_t set = launches.started % layout_.sets.size();
    if (set == 0) open_round(launches);
    given = &launches.open.back()->turns[set];
  } else {
    if (std::exchange(launches.run, run_) != run_) launches.started = 0;
    if (launches.started == launches.open.size()) open_round(launches);
    given = &launches.open[launches.started]->turns[run_];
  }
  ++launches.started;
  ++outstanding_;
  return *given;
}

WAVEMETER_INLINE void multiplexer::commit(turn& counted) {
  round& within = *counted.of;
  counted.is_committed = true;
  --outstanding_;
  ++within.of->committed;
  if (!is_missing(counted.values[duration_field])) within.of->nanoseconds += counted.values[duration_field];
  if (++within.committed == within.turns.size() && alike_) close_round(within);
}

WAVEMETER_INLINE void multiplexer::close_round(round& whole) {
  record_each(whole, nullptr);
  group& launches = *whole.of;
  std::erase(launches.open, &whole);
  const bool is_latest = launches.latest_whole == nullptr || launches.latest_whole->number < whole.number;
  round* const unused = is_latest ? std::exchange(launches.latest_whole, &whole) : &whole;
  if (unused != nullptr) spare_.push_back(unused);
}

WAVEMETER_INLINE void multiplexer::record(const turn& launch, set_id own, const round& within,
                                          const round* before) {
  const auto turn_in = [](const round* of) {
    return
        [of](set_id set) { return of != nullptr && of->turns[set].is_committed ? &of->turns[set] : nullptr; };
  };
  for (const auto [from, to] : layout_.fields) row_[to] = launch.values[from];
  for (const auto [set, to] : layout_.markers) row_[to] = set == own ? 1 : missing_value;
  for (const set_layout::source& source : layout_.sources) {
    if (const turn* donor =
            donor_of<const turn*>(source.sets, own, nullptr, turn_in(&within), turn_in(before))) {
      for (const auto [from, to] : source.moves[donor->set]) row_[to] = donor->values[from];
    } else {
      for (const auto [from, to] : source.moves[source.sets.front()]) row_[to] = missing_value;
    }
  }
  rows_.commit(within.of->kernel, row_.data());
}

WAVEMETER_INLINE void multiplexer::record_each(const round& launches, const round* before) {
  for (const turn& launch : launches.turns) {
    if (launch.is_committed) record(launch, launch.set, launches, before);
  }
}

/// As when passes are read from files, the first decides what dispatches there are, and a duration is the
/// median.
WAVEMETER_INLINE void multiplexer::record_as_one(round& launches) {
  std::vector<double> times;
  for (const turn& launch : launches.turns) {
    if (launch.is_committed && !is_missing(launch.values[duration_field]))
      times.push_back(launch.values[duration_field]);
  }
  std::ranges::sort(times);
  turn& first = launches.turns.front();
  if (!times.empty())
    first.values[duration_field] = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  record(first, no_set, launches, nullptr);
}

WAVEMETER_INLINE std::vector<std::string> multiplexer::finish_turns() {
  multiplexing_tally tally{layout_.sets.size()};
  for (const group& launches : groups_) {
    std::size_t sets_met = launches.latest_whole != nullptr ? layout_.sets.size() : 0;
    for (const round* part : launches.open) {
      record_each(*part, launches.latest_whole);
      sets_met = std::max(sets_met, part->committed);
    }
    if (launches.committed == 0) continue;
    tally.add_group(data_of(rows_.gathered)->kernels[launches.kernel].name, launches.committed, sets_met,
                    launches.nanoseconds);
  }
  std::vector<std::string> warnings;
  tally.append_to(warnings, *alike_, "launch them more often, or ask for fewer metrics");
  return warnings;
}

WAVEMETER_INLINE std::vector<std::string> multiplexer::finish_runs() {
  std::size_t partial = 0;
  std::size_t left_out = 0;
  for (round& launches : rounds_) {
    if (launches.turns.front().is_committed) {
      record_as_one(launches);
      partial += launches.committed < launches.turns.size() ? 1U : 0U;
    } else {
      left_out += launches.committed > 0 ? 1U : 0U;
    }
  }
  std::vector<std::string> warnings;
  if (partial > 0) {
    warnings.push_back(concat("not every run repeated ", counted(partial, "launch", "launches"),
                              " of the first, so metrics that need those runs' counters leave them out"));
  }
  if (left_out > 0) {
    warnings.push_back(concat("the first run lacks ", counted(left_out, "launch", "launches"),
                              " of later ones, so the results do too"));
  }
  return warnings;
}

WAVEMETER_INLINE summary multiplexer::finish() && {
  std::vector<std::string> warnings = alike_ ? finish_turns() : finish_runs();
  if (outstanding_ > 0) {
    warnings.push_back(concat("the counters of ", counted(outstanding_, "launch", "launches"),
                              " never arrived, and are left out"));
  }
  rows_.flush();
  data_of(rows_.gathered)->warnings.insert(warnings.begin(), warnings.end());
  return std::move(rows_.gathered);
}

}  // namespace wavemeter::detail
