#pragma once

#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/eval/summary/recording.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Compiles what is to be recorded, for the columns that there will be.
using recording_maker = std::function<std::shared_ptr<const recording>(const column_index&)>;

/// A launch that counts one set keeps the launch fields, then what formulas read of the set's counters. This
/// says where, and how a dispatch's row is put together from such launches.
struct set_layout {
  /// From a launch's values to the row.
  struct move {
    std::uint32_t from;
    std::uint32_t to;
  };
  /// The columns that can come from the same sets.
  struct source {
    std::vector<set_id> sets{};
    /// By set; each of `sets` has a move to each column.
    std::vector<std::vector<move>> moves{};
  };
  struct of_set {
    /// By the counter's place in the set. Values that no formula reads go to `unread`.
    std::vector<counter_places> places{};
    std::uint32_t width = unread + 1;
  };
  static constexpr auto unread = static_cast<std::uint32_t>(launch_fields.size());

  static consteval std::size_t place_of_field(std::string_view name) {
    std::size_t place = 0;
    while (launch_fields.at(place).name != name) ++place;
    return place;
  }

  /// With `marked`, results tell how many launches counted each set.
  set_layout(const schema_info& schema, const counter_sets& names, bool marked,
             const recording_maker& compile);

  std::shared_ptr<const recording> plan;
  std::vector<of_set> sets;
  std::vector<move> fields;
  /// `from` is a set here.
  std::vector<move> markers;
  std::vector<source> sources;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/multiplex/set_layout.ipp>
#endif
