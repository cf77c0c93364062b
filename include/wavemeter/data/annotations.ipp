#pragma once

#include <wavemeter/data/annotations.hpp>

#include <numeric>

#include <fnmatch.h>

namespace wavemeter::detail {

WAVEMETER_INLINE void sample_tally::add(const sample_tally& other) {
  samples += other.samples;
  lanes += other.lanes;
  stochastic += other.stochastic;
  waves += other.waves;
  for (std::size_t reason = 0; reason < stalls.size(); ++reason) stalls.at(reason) += other.stalls.at(reason);
}

WAVEMETER_INLINE std::uint64_t sample_tally::stalled() const {
  return std::accumulate(stalls.begin(), stalls.end(), std::uint64_t{0});
}

WAVEMETER_INLINE std::string operator_tree::path(std::uint32_t node) const {
  if (node == no_operator) return {};
  std::string names = nodes_[node].name;
  while ((node = nodes_[node].parent) != no_operator) names.insert(0, nodes_[node].name + '/');
  return names;
}

WAVEMETER_INLINE std::vector<bool> operator_tree::within(const std::string& glob,
                                                         std::string_view backend) const {
  std::vector<bool> found(nodes_.size());
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    const operator_node& each = nodes_[node];
    found[node] = (each.parent != no_operator && found[each.parent]) ||
                  ((backend.empty() || each.backend == backend) &&
                   (glob == "all" || ::fnmatch(glob.c_str(), path(node).c_str(), FNM_NOESCAPE) == 0));
  }
  return found;
}

WAVEMETER_INLINE std::uint32_t operator_tree::child(std::uint32_t parent, std::string_view name) {
  const auto [entry, is_new] =
      children_.try_emplace({parent, std::string{name}}, static_cast<std::uint32_t>(nodes_.size()));
  if (is_new) nodes_.push_back({std::string{name}, parent});
  return entry->second;
}

WAVEMETER_INLINE void operator_tree::count_calls(std::uint32_t node, std::string_view backend,
                                                 std::size_t calls) {
  nodes_[node].calls += calls;
  if (!backend.empty()) nodes_[node].backend = backend;
}

}  // namespace wavemeter::detail
