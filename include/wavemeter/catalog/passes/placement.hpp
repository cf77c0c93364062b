#pragma once

#include <wavemeter/catalog/pass_plan.hpp>
#include <wavemeter/catalog/passes/needs.hpp>
#include <wavemeter/catalog/passes/packing.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// Gathers wanted counters, and turns them into a packing problem and its solution into passes.
class counter_placement {
 public:
  explicit counter_placement(const schema_info& schema) : schema_{&schema} {}

  /// `channels` is what `[channel]` stands for. Returns the hardware counters among `uses`.
  counter_set want(std::span<const counter_use> uses, const std::set<unsigned>& channels = {});
  /// Asks that these share a pass. If they cannot, the plan's `split` has the key, unless that is empty.
  void keep_together(std::string key, counter_set counters);

  /// Sets the plan's `passes` and `split`.
  void place(pass_plan& plan) const;

 private:
  struct wanted_counter {
    const counter_info* info = nullptr;
    bool total = false;
    std::set<unsigned> channels{};
  };

  struct companions {
    std::string key;
    counter_set counters;
  };

  [[nodiscard]] bool is_accumulator(std::size_t counter) const;
  [[nodiscard]] packing_problem problem() const;
  void add_event_clashes(packing_problem& limits) const;
  [[nodiscard]] counter_set with_companions(const packing_problem& limits, std::size_t accumulator) const;
  [[nodiscard]] std::vector<counter_set> wishes() const;
  [[nodiscard]] bool is_read_from_one_pass(const counter_set& needed,
                                           const std::vector<counter_set>& passes) const;
  [[nodiscard]] std::vector<planned_counter> named(const counter_set& pass) const;

  const schema_info* schema_;
  std::vector<wanted_counter> counters_;
  std::map<const counter_info*, std::size_t> indexes_;
  std::set<std::string> derived_;
  std::vector<companions> together_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/passes/placement.ipp>
#endif
