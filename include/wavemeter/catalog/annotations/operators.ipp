#pragma once

#include <wavemeter/catalog/annotations.hpp>
#include <wavemeter/catalog/panels/overview.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace wavemeter {
namespace detail {

struct operator_times {
  std::size_t dispatches = 0;
  std::size_t timed_dispatches = 0;
  double total = 0;
  double shortest = std::numeric_limits<double>::infinity();
  double longest = 0;

  void add(const operator_times& other) {
    *this = {dispatches + other.dispatches, timed_dispatches + other.timed_dispatches, total + other.total,
             std::min(shortest, other.shortest), std::max(longest, other.longest)};
  }

  [[nodiscard]] operator_total with(operator_total named) const {
    const auto if_timed = [&](double value) { return timed(timed_dispatches != 0 ? value : missing_value); };
    named.dispatches = dispatches;
    named.total = if_timed(total);
    named.mean = if_timed(total / static_cast<double>(std::max<std::size_t>(timed_dispatches, 1)));
    named.shortest = if_timed(shortest);
    named.longest = if_timed(longest);
    return named;
  }
};

/// By node, with its children's, and last for the dispatches outside all ranges.
inline std::vector<operator_times> times_by_operator(const selection& dispatches) {
  const table& data = table_of(dispatches.profile());
  const std::span<const operator_node> nodes = data.annotated().operators.nodes();
  const std::vector<double> durations = data.durations();
  std::vector<operator_times> times(nodes.size() + 1);
  rows_of(dispatches).for_each([&](row_index row) {
    const double time = durations.empty() ? missing_value : durations[row];
    times[std::min<std::size_t>(data.annotated().operator_of(row), nodes.size())].add(
        is_missing(time) ? operator_times{1} : operator_times{1, 1, time, time, time});
  });
  for (std::size_t node = nodes.size(); node-- > 0;) {
    if (nodes[node].parent != no_operator) times[nodes[node].parent].add(times[node]);
  }
  return times;
}

}  // namespace detail

WAVEMETER_INLINE std::vector<operator_total> list_operators(const selection& dispatches) {
  using namespace detail;
  if (!dispatches.profile().has_operators()) return {};
  const operator_tree& tree = table_of(dispatches.profile()).annotated().operators;
  const std::span<const operator_node> nodes = tree.nodes();
  const std::vector<operator_times> times = times_by_operator(dispatches);
  // A level that was never a range of its own is part of its children's names.
  std::vector<std::vector<std::uint32_t>> children(nodes.size() + 1);
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    std::uint32_t parent = nodes[node].parent;
    while (parent != no_operator && nodes[parent].calls == 0) parent = nodes[parent].parent;
    if (nodes[node].calls != 0 && times[node].dispatches != 0)
      children[std::min<std::size_t>(parent, nodes.size())].push_back(node);
  }

  std::vector<operator_total> listed;
  const auto add_all = [&](const auto& again, std::vector<std::uint32_t>& siblings, std::size_t depth,
                           std::size_t shown) -> void {
    sort_stably(siblings, [&](std::uint32_t a, std::uint32_t b) { return times[a].total > times[b].total; });
    for (const std::uint32_t node : siblings) {
      const std::string path = tree.path(node);
      listed.push_back(
          times[node].with({path, path.substr(shown), depth, nodes[node].backend, nodes[node].calls}));
      again(again, children[node], depth + 1, path.size() + 1);
    }
  };
  add_all(add_all, children.back(), 0, 0);
  if (times.back().dispatches != 0)
    listed.push_back(times.back().with({.name = std::string{outside_operators}}));
  return listed;
}

}  // namespace wavemeter
