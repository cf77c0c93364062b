#pragma once

#include <wavemeter/eval/multiplex/set_layout.hpp>
#include <wavemeter/ext/rocprofiler/gpu.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter::detail::sdk {

/// Adds up the records of one set, of which there is one per instance, into a launch's values. They come in
/// the same order each time, so their ids are decoded once and then only compared.
class record_reader {
 public:
  record_reader(gpu& device, std::span<const std::string> counters, const set_layout::of_set& layout) {
    for (std::size_t i = 0; i < counters.size(); ++i) {
      counter& added = counters_.emplace_back(counter{device.name_of(counters[i]), &layout.places[i]});
      if (added.places->instances.empty()) continue;
      for (const counter_axis& each : dimensions_of(device.id_of(counters[i]))) {
        if (each.name == "DIMENSION_XCC")
          added.strides.emplace_back(each.id, channels_in_one_xcd(device.arch));
        if (each.name == "DIMENSION_INSTANCE") added.strides.emplace_back(each.id, 1);
      }
    }
  }

  /// A counter without records stays missing.
  void read(std::span<const counter_record> records, std::span<double> values) {
    if (records.size() == ids_.size() && add_up(records, values)) return;
    for (const std::uint32_t place : places_) values[place] = missing_value;
    learn(records);
    add_up(records, values);
  }

 private:
  struct counter {
    std::string_view name;
    const counter_places* places;
    /// An L2 channel is the sum of positions times strides.
    std::vector<std::pair<rocprofiler_counter_dimension_id_t, std::size_t>> strides{};
  };
  /// The records of one counter, up to `end`.
  struct run {
    std::size_t end;
    std::uint32_t sum;
  };

  /// Returns whether the ids were the expected ones.
  bool add_up(std::span<const counter_record> records, std::span<double> values) const {
    for (const std::uint32_t place : places_) values[place] = 0;
    std::uint64_t unlike = 0;
    const auto value_at = [&](std::size_t i) {
      unlike |= records[i].id ^ ids_[i];
      return records[i].counter_value;
    };
    std::size_t i = 0;
    for (const auto [end, sum] : runs_) {
      double total = 0;
      // Four at a time, so that the additions do not all wait for each other.
      for (; i + 4 <= end; i += 4)
        total += (value_at(i) + value_at(i + 1)) + (value_at(i + 2) + value_at(i + 3));
      for (; i < end; ++i) total += value_at(i);
      values[sum] += total;
    }
    for (const auto [from, to] : channels_) values[to] += records[from].counter_value;
    return unlike == 0;
  }

  void learn(std::span<const counter_record> records) {
    places_.clear();
    ids_.clear();
    runs_.clear();
    channels_.clear();
    const counter* current = nullptr;
    rocprofiler_counter_id_t previous{};
    for (const counter_record& record : records) {
      rocprofiler_counter_id_t id{};
      check(rocprofiler_query_record_counter_id(record.id, &id), "decode a record");
      if (runs_.empty() || previous.handle != id.handle) {
        previous = id;
        const auto found = std::ranges::find(counters_, counter_name(id), &counter::name);
        current = found != counters_.end() ? &*found : nullptr;
        runs_.push_back(
            {0, places_.emplace_back(current != nullptr ? current->places->sum : set_layout::unread)});
      }
      if (current != nullptr && !current->strides.empty()) learn_channel(record, *current);
      ids_.push_back(record.id);
      runs_.back().end = ids_.size();
    }
  }

  void learn_channel(const counter_record& record, const counter& of) {
    std::size_t channel = 0;
    for (const auto& [id, stride] : of.strides) {
      std::size_t position = 0;
      check(rocprofiler_query_record_dimension_position(record.id, id, &position), "decode a record");
      channel += position * stride;
    }
    if (channel >= of.places->instances.size()) return;
    channels_.push_back(
        {static_cast<std::uint32_t>(ids_.size()), places_.emplace_back(of.places->instances[channel])});
  }

  std::vector<counter> counters_;
  std::vector<std::uint64_t> ids_;
  std::vector<run> runs_;
  /// From a record to the value of its channel.
  std::vector<set_layout::move> channels_;
  /// All that get a value.
  std::vector<std::uint32_t> places_;
};

}  // namespace wavemeter::detail::sdk
