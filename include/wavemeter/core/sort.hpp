#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// `std::stable_sort`, whose libstdc++ 12 version gives a deprecation warning under clang 19.
template <class Item, class Less>
void sort_stably(std::vector<Item>& items, Less less) {
  if (std::is_sorted(items.begin(), items.end(), less)) return;
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return a < b ? !less(items[b], items[a]) : less(items[a], items[b]);
  });
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const std::size_t index : order) sorted.push_back(std::move(items[index]));
  items = std::move(sorted);
}

}  // namespace wavemeter::detail
