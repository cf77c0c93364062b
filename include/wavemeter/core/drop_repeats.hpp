#pragma once

#include <set>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Keeps the first of equal items, in their order.
template <class Item>
void drop_repeats(std::vector<Item>& items) {
  std::set<Item> seen;
  for (Item& each : std::exchange(items, {})) {
    if (seen.insert(each).second) items.push_back(std::move(each));
  }
}

}  // namespace wavemeter::detail
