#pragma once

#include <wavemeter/catalog/passes/packing.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE bool packing_problem::fits(const counter_set& counters) const {
  std::vector<unsigned> left = capacity;
  for (const std::size_t counter : counters) {
    for (const std::size_t resource : uses[counter]) {
      if (left[resource] == 0) return false;
      --left[resource];
    }
  }
  return true;
}

namespace packing {

WAVEMETER_INLINE counter_set united(counter_set a, const counter_set& b) {
  a.insert(b.begin(), b.end());
  return a;
}

/// The index of the first of `sets` that has the counter, or their number.
WAVEMETER_INLINE std::size_t first_with(const std::vector<counter_set>& sets, std::size_t counter) {
  const auto found =
      std::find_if(sets.begin(), sets.end(), [&](const counter_set& set) { return set.contains(counter); });
  return static_cast<std::size_t>(found - sets.begin());
}

/// Puts each cluster, whole and the largest first, in the first pass that has room for it.
WAVEMETER_INLINE std::vector<counter_set> first_fit(const packing_problem& problem,
                                                    const std::vector<counter_set>& clusters) {
  std::vector<const counter_set*> order;
  order.reserve(clusters.size());
  for (const counter_set& cluster : clusters) order.push_back(&cluster);
  std::sort(order.begin(), order.end(),
            [](auto* a, auto* b) { return a->size() != b->size() ? a->size() > b->size() : a < b; });

  std::vector<counter_set> passes;
  std::vector<std::vector<unsigned>> loads;
  for (const counter_set* cluster : order) {
    std::vector<unsigned> need(problem.capacity.size());
    for (const std::size_t counter : *cluster) {
      for (const std::size_t resource : problem.uses[counter]) ++need[resource];
    }
    const auto has_room = [&](const std::vector<unsigned>& load) {
      for (std::size_t i = 0; i < need.size(); ++i) {
        if (load[i] + need[i] > problem.capacity[i]) return false;
      }
      return true;
    };
    const auto pass =
        static_cast<std::size_t>(std::find_if(loads.begin(), loads.end(), has_room) - loads.begin());
    if (pass == passes.size()) {
      passes.emplace_back();
      loads.emplace_back(need.size());
    }
    passes[pass].insert(cluster->begin(), cluster->end());
    for (std::size_t i = 0; i < need.size(); ++i) loads[pass][i] += need[i];
  }
  return passes;
}

/// The required sets, and each other counter alone.
WAVEMETER_INLINE std::vector<counter_set> smallest_clusters(const packing_problem& problem) {
  std::vector<counter_set> clusters = problem.required;
  for (std::size_t counter = 0; counter < problem.uses.size(); ++counter) {
    if (first_with(problem.required, counter) == problem.required.size()) clusters.push_back({counter});
  }
  return clusters;
}

/// The clusters with those that hold `wish` made one, or nothing if they are one already or too large for
/// that.
WAVEMETER_INLINE std::optional<std::vector<counter_set>> merged(const packing_problem& problem,
                                                                const std::vector<counter_set>& clusters,
                                                                const counter_set& wish) {
  std::set<std::size_t> touched;
  for (const std::size_t counter : wish) touched.insert(first_with(clusters, counter));
  counter_set whole;
  for (const std::size_t cluster : touched) whole = united(std::move(whole), clusters[cluster]);
  if (touched.size() < 2 || !problem.fits(whole)) return std::nullopt;

  std::vector<counter_set> result;
  for (std::size_t cluster = 0; cluster < clusters.size(); ++cluster) {
    if (cluster == *touched.begin()) result.push_back(whole);
    if (!touched.contains(cluster)) result.push_back(clusters[cluster]);
  }
  return result;
}

/// Completes `wish` in the spare slots of the pass that lacks least of it. Readers take a counter from the
/// first pass that has it, so an earlier copy would part it from the counters that it was placed with.
WAVEMETER_INLINE void grant_by_repeating(const packing_problem& problem, std::vector<counter_set>& passes,
                                         const counter_set& wish) {
  std::size_t earliest = 0;
  for (const std::size_t counter : wish) earliest = std::max(earliest, first_with(passes, counter));
  std::optional<std::pair<std::size_t, std::size_t>> best;  // the counters added, and the pass
  for (std::size_t pass = earliest; pass < passes.size(); ++pass) {
    const counter_set grown = united(passes[pass], wish);
    const std::pair choice{grown.size() - passes[pass].size(), pass};
    if (problem.fits(grown) && (!best || choice < *best)) best = choice;
  }
  if (best) passes[best->second].insert(wish.begin(), wish.end());
}

}  // namespace packing

WAVEMETER_INLINE std::vector<counter_set> pack(const packing_problem& problem) {
  std::vector<counter_set> clusters = packing::smallest_clusters(problem);
  std::vector<counter_set> passes = packing::first_fit(problem, clusters);
  for (const counter_set& wish : problem.wished) {
    auto larger = packing::merged(problem, clusters, wish);
    if (!larger) continue;
    std::vector<counter_set> repacked = packing::first_fit(problem, *larger);
    if (repacked.size() > passes.size()) continue;
    clusters = std::move(*larger);
    passes = std::move(repacked);
  }
  for (const counter_set& wish : problem.wished) packing::grant_by_repeating(problem, passes, wish);
  return passes;
}

}  // namespace wavemeter::detail
