#pragma once

#include <wavemeter/eval/multiplex/set_layout.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

/// Where a launch keeps a counter's sum or instance, which gets a place if it has none.
inline std::uint32_t place_in_launch(set_layout::of_set& set, std::size_t counter, int instance) {
  counter_places& places = set.places[counter];
  const auto index = static_cast<std::size_t>(instance);
  if (instance != no_subscript && index >= places.instances.size())
    places.instances.resize(index + 1, set_layout::unread);
  std::uint32_t& place = instance == no_subscript ? places.sum : places.instances[index];
  if (place == set_layout::unread) place = set.width++;
  return place;
}

WAVEMETER_INLINE set_layout::set_layout(const schema_info& schema, const counter_sets& names, bool marked,
                                        const recording_maker& compile) {
  for (const std::vector<std::string>& set : names) sets.push_back({.places = {set.size(), {.sum = unread}}});

  // The launch fields, then each counter followed by its instances, then the markers.
  std::vector<column_info> columns;
  columns.reserve(launch_fields.size());
  for (const launch_field& field : launch_fields) columns.push_back({std::string{field.name}});
  const std::vector<multiplexed_column> counters = multiplexed_columns(names);
  std::vector<std::pair<const multiplexed_column*, int>> origins(columns.size());
  for (const multiplexed_column& counter : counters) {
    const counter_info* const listed = find_counter(schema, counter.name);
    const auto offer = [&](int instance) {
      columns.push_back({subscripted(counter.name, instance), counter.pass});
      origins.emplace_back(&counter, instance);
    };
    offer(no_subscript);
    for (int instance = 0; listed != nullptr && instance < listed->instances; ++instance) offer(instance);
  }
  for (std::size_t set = 0; marked && set < names.size(); ++set)
    columns.push_back({set_marker_name(names[set])});
  plan = compile(column_index{std::move(columns)});

  for (std::uint32_t to = 0; to < plan->columns.size(); ++to) {
    const column_id column = plan->columns[to];
    if (column < launch_fields.size()) {
      fields.push_back({column, to});
    } else if (column >= origins.size()) {
      markers.push_back({static_cast<set_id>(column - origins.size()), to});
    } else {
      const auto [counter, instance] = origins[column];
      auto from = std::ranges::find(sources, counter->sets, &source::sets);
      if (from == sources.end())
        from = sources.insert(from, {counter->sets, decltype(source::moves)(names.size())});
      for (const set_id set : counter->sets) {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(names[set], counter->name) - names[set].begin());
        from->moves[set].push_back({place_in_launch(sets[set], index, instance), to});
      }
    }
  }
}

}  // namespace wavemeter::detail
