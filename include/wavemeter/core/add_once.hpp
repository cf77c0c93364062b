#pragma once

#include <vector>

namespace wavemeter::detail {

/// For short lists whose order matters.
template <class Item, class Value>
void add_once(std::vector<Item>& items, const Value& value) {
  for (const Item& each : items) {
    if (each == value) return;
  }
  items.emplace_back(value);
}

}  // namespace wavemeter::detail
