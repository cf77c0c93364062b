#pragma once

#include <wavemeter/read/packed/launch_table.hpp>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

/// Finds the dispatch that a row of a long file is about. While ids rise, and later passes follow the order
/// of the first, that takes no memory but the launches' own.
class dispatch_index {
 public:
  /// Its row, and whether that is new.
  std::pair<row_index, bool> row_of(const launch& dispatch) {
    const auto next = static_cast<row_index>(launches.size());
    latest_ = next != 0 && dispatch.id <= highest_id_ ? find(key_of(dispatch)) : next;
    if (latest_ != next) return {latest_, false};
    if (!rows_.empty()) rows_.emplace(key_of(dispatch), next);
    highest_id_ = std::max(highest_id_, dispatch.id);
    launches.push_back(dispatch);
    return {next, true};
  }

  launch_table launches;

 private:
  struct key {
    std::uint64_t id;
    std::uint32_t kernel;
    std::uint32_t gpu;
    bool operator==(const key&) const = default;
  };
  struct key_hash {
    std::size_t operator()(const key& of) const {
      return of.id + (std::size_t{of.gpu} << 24U) + (std::size_t{of.kernel} << 40U);
    }
  };

  static key key_of(const launch& each) { return {each.id, each.kernel, each.gpu}; }

  /// One past the last row if it is not there.
  row_index find(const key& wanted) {
    if (rows_.empty()) {
      launch_table::walker known{launches};
      for (const row_index guess : {latest_ + 1, latest_, row_index{0}}) {
        if (guess < launches.size() && key_of(known[guess]) == wanted) return guess;
      }
      for (const launch& each : launches) rows_.emplace(key_of(each), rows_.size());
    }
    const auto found = rows_.find(wanted);
    return found != rows_.end() ? found->second : static_cast<row_index>(launches.size());
  }

  std::unordered_map<key, row_index, key_hash> rows_;
  std::uint64_t highest_id_ = 0;
  row_index latest_ = 0;
};

}  // namespace wavemeter::detail
