#pragma once

#include <wavemeter/arch/generated/passes.hpp>
#include <wavemeter/catalog/passes/placement.hpp>
#include <wavemeter/catalog/passes/sdk_facts.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

inline unsigned slots_of_block(std::string_view block) {
  for (const block_slots& limit : pass_slots) {
    if (limit.block == block) return limit.slots;
  }
  return 1;
}

WAVEMETER_INLINE counter_set counter_placement::want(std::span<const counter_use> uses,
                                                     const std::set<unsigned>& channels) {
  counter_set wanted;
  for (const counter_use& use : uses) {
    const counter_info* const info = find_counter(*schema_, use.name);
    if (info == nullptr) {
      derived_.insert(subscripted(use.name, use.subscript >= 0 ? use.subscript : no_subscript));
      continue;
    }
    const auto [place, is_new] = indexes_.emplace(info, counters_.size());
    if (is_new) counters_.push_back({.info = info});
    wanted.insert(place->second);
    wanted_counter& counter = counters_[place->second];
    if (use.subscript == each_channel) {
      counter.channels.insert(channels.begin(), channels.end());
    } else if (use.subscript >= 0) {
      counter.channels.insert(static_cast<unsigned>(use.subscript));
    } else {
      counter.total = true;
    }
  }
  return wanted;
}

WAVEMETER_INLINE void counter_placement::keep_together(std::string key, counter_set counters) {
  together_.push_back({std::move(key), std::move(counters)});
}

WAVEMETER_INLINE void counter_placement::place(pass_plan& plan) const {
  const std::vector<counter_set> passes = pack(problem());
  for (const counter_set& pass : passes) plan.passes.push_back(named(pass));
  // What hardware a derived counter takes is known only to ROCm.
  for (const std::string& name : derived_)
    plan.passes.push_back({{.name = name, .total = true, .derived = true}});
  for (const auto& [key, counters] : together_) {
    if (!key.empty() && !is_read_from_one_pass(counters, passes)) plan.split.push_back(key);
  }
}

WAVEMETER_INLINE bool counter_placement::is_accumulator(std::size_t counter) const {
  return counters_[counter].info->name.ends_with(accumulator_suffix);
}

WAVEMETER_INLINE packing_problem counter_placement::problem() const {
  constexpr std::size_t one_accumulator = 0;
  packing_problem result{.capacity = {1}};
  std::map<std::string_view, std::size_t> resources;
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    const std::string_view block = counters_[counter].info->block;
    const auto [entry, is_new] = resources.emplace(block, result.capacity.size());
    if (is_new) result.capacity.push_back(slots_of_block(block));
    const std::size_t slots = entry->second;
    if (!is_accumulator(counter)) {
      result.uses.push_back({slots});
      continue;
    }
    result.uses.push_back({slots, slots, one_accumulator});
    result.capacity[slots] = std::max(result.capacity[slots], 2U);
  }
  add_event_clashes(result);
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    if (is_accumulator(counter)) result.required.push_back(with_companions(result, counter));
  }
  result.wished = wishes();
  return result;
}

/// A pass can select an event once: under one of its names, or through its accumulator.
WAVEMETER_INLINE void counter_placement::add_event_clashes(packing_problem& limits) const {
  std::map<std::string, counter_set> by_event;
  for (std::size_t counter = 0; counter < counters_.size(); ++counter) {
    const std::string_view level = level_counter_of(counters_[counter].info->name);
    const auto event = sdk_event_of(schema_->name, level);
    by_event[event ? concat(event->block, ':', event->event) : std::string{level}].insert(counter);
  }
  for (const auto& [event, rivals] : by_event) {
    if (rivals.size() < 2) continue;
    for (const std::size_t counter : rivals) limits.uses[counter].push_back(limits.capacity.size());
    limits.capacity.push_back(1);
  }
}

/// An accumulator is only meaningful beside counters from its own pass.
WAVEMETER_INLINE counter_set counter_placement::with_companions(const packing_problem& limits,
                                                                std::size_t accumulator) const {
  counter_set pass{accumulator};
  for (const companions& metric : together_) {
    if (!metric.counters.contains(accumulator)) continue;
    counter_set grown = pass;
    grown.insert(metric.counters.begin(), metric.counters.end());
    if (limits.fits(grown)) pass = std::move(grown);
  }
  return pass;
}

/// Ratios within one block come first. The others mostly divide by the clock, which all of them want.
WAVEMETER_INLINE std::vector<counter_set> counter_placement::wishes() const {
  std::vector<counter_set> sets;
  for (const bool one_block : {true, false}) {
    for (const companions& metric : together_) {
      std::set<std::string_view> blocks;
      for (const std::size_t counter : metric.counters) blocks.insert(counters_[counter].info->block);
      if (metric.counters.size() > 1 && (blocks.size() == 1) == one_block) sets.push_back(metric.counters);
    }
  }
  return sets;
}

/// A counter comes from the pass of the formula's accumulator, else from the first pass that has it.
WAVEMETER_INLINE bool counter_placement::is_read_from_one_pass(const counter_set& needed,
                                                               const std::vector<counter_set>& passes) const {
  const auto accumulator =
      std::find_if(needed.begin(), needed.end(), [&](std::size_t c) { return is_accumulator(c); });
  const auto pass = std::find_if(passes.begin(), passes.end(), [&](const counter_set& held) {
    if (accumulator != needed.end()) return held.contains(*accumulator);
    return std::any_of(needed.begin(), needed.end(), [&](std::size_t c) { return held.contains(c); });
  });
  return pass == passes.end() || std::includes(pass->begin(), pass->end(), needed.begin(), needed.end());
}

WAVEMETER_INLINE std::vector<planned_counter> counter_placement::named(const counter_set& pass) const {
  std::vector<planned_counter> list;
  for (const std::size_t index : pass) {
    const wanted_counter& counter = counters_[index];
    list.push_back(
        {std::string{counter.info->name}, counter.total, {counter.channels.begin(), counter.channels.end()}});
  }
  std::sort(list.begin(), list.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return list;
}

}  // namespace wavemeter::detail
