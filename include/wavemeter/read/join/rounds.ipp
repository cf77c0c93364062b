#pragma once

#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/join/joined_source.hpp>
#include <wavemeter/read/join/match.hpp>
#include <wavemeter/read/join/rounds.hpp>
#include <wavemeter/read/join/traces.hpp>

#include <bit>
#include <map>
#include <set>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

/// The rows of like launches, each group in the order of their ids.
inline std::vector<std::vector<row_index>> groups_of_like_launches(const pass_data& pass,
                                                                   like_launches alike) {
  const std::vector<double> lds = lds_sizes(pass);
  const auto bits = [](double size) { return std::bit_cast<std::uint64_t>(size); };
  std::unordered_map<likeness, std::size_t, likeness::hash> places;
  std::vector<std::vector<row_index>> groups;
  const row_map rows = rows_by_id(pass);
  launch_table::walker launches{pass.launches};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const row_index row = rows[i];
    const launch each = launches[row];
    const likeness key{std::uint64_t{each.process} << 32U | each.gpu, each.kernel, bits(each.grid),
                       bits(each.workgroup), lds.empty() ? 0 : bits(lds[row])};
    const auto [place, is_new] = places.try_emplace(key.under(alike), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(row);
  }
  return groups;
}

/// For each choice of sets that a column can come from, the row that serves each launch.
using donor_rows = std::map<std::vector<set_id>, std::vector<row_index>>;

/// Cuts one group into rounds. Returns how many sets it met.
inline std::size_t find_donors(std::span<const row_index> group, std::span<const set_id> set_of,
                               donor_rows& donors) {
  std::set<set_id> met;
  for (const row_index row : group) met.insert(set_of[row]);
  met.erase(no_set);
  using round = std::map<set_id, std::vector<row_index>>;
  round before;
  for (std::size_t next = 0; next < group.size();) {
    round current;
    // A set may last several launches, and all of the last set's belong to the round.
    do {
      current[set_of[group[next]]].push_back(group[next]);
      ++next;
    } while (next < group.size() && (current.size() - current.count(no_set) < met.size() ||
                                     set_of[group[next]] == set_of[group[next - 1]]));

    for (const auto& [own, rows] : current) {
      for (std::size_t nth = 0; nth < rows.size(); ++nth) {
        const auto nth_in = [nth](const round& of) {
          return [&of, nth](set_id set) {
            const auto found = of.find(set);
            return found == of.end() ? absent_row : found->second[nth % found->second.size()];
          };
        };
        for (auto& [sets, served] : donors)
          served[rows[nth]] = donor_of(sets, own, absent_row, nth_in(current), nth_in(before));
      }
    }
    before = std::move(current);
  }
  return met.size();
}

/// The columns of a pass, in the making.
class filled_pass {
 public:
  /// Starts with the columns that are not counters.
  explicit filled_pass(pass_data& pass)
      : pass_{&pass}, old_{std::exchange(pass.columns, {})}, rank_{pass.launches.size(), {{pass.source}}} {
    const std::optional<column_id> total_lds = pass.total_lds_column;
    for (column_id id = 0; id < old_.columns().size(); ++id) {
      const column_info& column = old_.columns()[id];
      if (is_counter_column(column)) continue;
      if (total_lds == id) pass.total_lds_column = static_cast<column_id>(pass.columns.size());
      add({column.name, 0, column.is_label}, {0, id});
    }
  }

  void add_counters(std::span<const multiplexed_column> columns, donor_rows donors) {
    std::map<std::vector<set_id>, std::uint32_t> sources;
    for (auto& [sets, rows] : donors) sources[sets] = add_source({pass_->source, std::move(rows)});
    for (const multiplexed_column& column : columns) {
      const auto own = old_.find(column.name);
      add({column.name, column.pass}, own ? column_place{sources.at(column.sets), *own} : column_place{});
    }
  }

  void add_markers(const counter_sets& sets, std::span<const set_id> set_of) {
    const auto markers = std::make_shared<memory_source>();
    const std::uint32_t source = add_source({markers});
    for (set_id set = 0; set < sets.size(); ++set) {
      std::vector<double> marks(set_of.size());
      for (std::size_t row = 0; row < marks.size(); ++row)
        marks[row] = set_of[row] == set ? 1 : missing_value;
      markers->own(std::move(marks));
      add({set_marker_name(sets[set])}, {source, set});
    }
  }

  void finish() && {
    std::vector<joined_rank> ranks;
    ranks.push_back(std::move(rank_));
    pass_->source = make_joined_source(std::move(ranks));
  }

 private:
  void add(column_info column, column_place place) {
    pass_->columns.push_back(std::move(column));
    rank_.places.push_back(place);
  }

  std::uint32_t add_source(joined_pass source) {
    rank_.passes.push_back(std::move(source));
    return static_cast<std::uint32_t>(rank_.passes.size() - 1);
  }

  pass_data* pass_;
  column_index old_;
  joined_rank rank_;
};

WAVEMETER_INLINE void fill_from_rounds(pass_data& pass, const counter_sets& sets,
                                       std::span<const set_id> set_of, like_launches alike,
                                       multiplexing_tally& tally) {
  const std::vector<multiplexed_column> columns = multiplexed_columns(sets);
  donor_rows donors;
  for (const multiplexed_column& column : columns) donors[column.sets].resize(pass.launches.size());
  launch_table::walker launches{pass.launches};
  for (const std::vector<row_index>& group : groups_of_like_launches(pass, alike)) {
    double nanoseconds = 0;
    for (const row_index row : group) {
      if (!is_missing(launches[row].duration)) nanoseconds += launches[row].duration;
    }
    const std::size_t met = find_donors(group, set_of, donors);
    tally.add_group((*pass.kernel_names)[launches[group.front()].kernel], group.size(), met, nanoseconds);
  }
  filled_pass filled{pass};
  filled.add_counters(columns, std::move(donors));
  filled.add_markers(sets, set_of);
  std::move(filled).finish();
}

}  // namespace wavemeter::detail
