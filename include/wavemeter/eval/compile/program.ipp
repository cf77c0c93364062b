#pragma once

#include <wavemeter/eval/compile/program.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

/// Orders a stage's steps and reuses registers, so that the values in flight stay in the cache.
class stage_scheduler {
 public:
  stage_scheduler(const graph& nodes, std::span<const node_id> live, stage& out)
      : nodes_{nodes},
        live_{live},
        out_{out},
        uses_(nodes.size()),
        slots_(nodes.size()),
        series_(nodes.size(), no_series) {}

  void schedule(std::span<const node_id> reductions) {
    for (const node_id reduction : reductions) add_reduction(reduction);
    count_uses();
    assign_input_slots();
    out_.steps.reserve(used_.size() + out_.series.size());
    for (const node_id id : used_) {
      if (is_computed(id)) emit_operation(id);
      if (series_[id] == no_series) continue;
      out_.steps.push_back({.code = op::sum, .target = series_[id], .operands = {slots_[id]}});
      release(id);
    }
  }

 private:
  static constexpr std::uint32_t no_series = ~std::uint32_t{0};
  /// The five of a box plot.
  static constexpr std::size_t usual_reductions = 5;

  [[nodiscard]] bool is_computed(node_id id) const {
    return nodes_[id].per_dispatch && nodes_[id].code != op::name;
  }
  [[nodiscard]] slot_id first_register() const {
    return static_cast<slot_id>(out_.columns.size() + out_.scalars.size());
  }

  void add_reduction(node_id id) {
    const node& reduction = nodes_[id];
    const node_id source = reduction.operands[0];
    if (series_[source] == no_series) {
      series_[source] = static_cast<std::uint32_t>(out_.series.size());
      out_.series.push_back({.source = source});
      out_.series.back().reductions.reserve(usual_reductions);
      ++uses_[source];
    }
    series_plan& plan = out_.series[series_[source]];
    plan.reductions.push_back(id);
    if (reduction.code == op::min || reduction.code == op::max) plan.needs_extremes = true;
    if (reduction.code == op::std_dev) plan.needs_deviation = true;
    if (reduction.code == op::quantile) {
      if (plan.fractions.empty()) out_.with_quantiles.push_back(series_[source]);
      plan.fractions.reserve(usual_reductions);
      plan.fractions.insert(std::lower_bound(plan.fractions.begin(), plan.fractions.end(), reduction.number),
                            reduction.number);
    }
  }

  void count_uses() {
    for (std::size_t left = live_.size(); left > 0;) {
      const node_id id = live_[--left];
      if (uses_[id] == 0) continue;
      used_.push_back(id);
      if (!is_computed(id)) continue;
      for (const node_id operand : nodes_[id].inputs()) ++uses_[operand];
    }
    std::reverse(used_.begin(), used_.end());
  }

  void assign_input_slots() {
    for (const node_id id : used_) {
      if (nodes_[id].code != op::name) continue;
      slots_[id] = first_register();
      out_.columns.push_back(nodes_[id].operands[0]);
    }
    for (const node_id id : used_) {
      if (nodes_[id].per_dispatch) continue;
      slots_[id] = first_register();
      out_.scalars.push_back(id);
    }
  }

  void emit_operation(node_id id) {
    const auto inputs = nodes_[id].inputs();
    step made{.code = nodes_[id].code};
    for (std::size_t i = 0; i < made.operands.size(); ++i)
      made.operands.at(i) = slots_[inputs[i < inputs.size() ? i : 0]];
    for (const node_id operand : inputs) release(operand);
    if (free_.empty()) free_.push_back(first_register() + static_cast<slot_id>(out_.registers++));
    made.target = slots_[id] = free_.back();
    free_.pop_back();
    out_.steps.push_back(made);
  }

  void release(node_id id) {
    if (--uses_[id] == 0 && is_computed(id)) free_.push_back(slots_[id]);
  }

  const graph& nodes_;
  std::span<const node_id> live_;
  stage& out_;
  std::vector<node_id> used_;
  std::vector<std::uint32_t> uses_;
  std::vector<slot_id> slots_;
  std::vector<std::uint32_t> series_;
  std::vector<slot_id> free_;
};

WAVEMETER_INLINE program::program(graph nodes, program_goals goals)
    : graph_{std::move(nodes)}, goals_{std::move(goals)}, counted_{graph_} {
  std::vector<node_id> live = live_nodes();
  if (!goals_.is_by_kernel) add_clamp_alarms(live);
  if (!clamp_alarms_.empty()) live = live_nodes();
  schedule(live, goals_.is_by_kernel || goals_.by_kernel ? 1 : 0);
}

WAVEMETER_INLINE void program::schedule(std::span<const node_id> live, std::size_t least_stages) {
  std::vector<std::vector<node_id>> reductions(least_stages);
  scalars_.resize(least_stages + 1);
  for (const node_id id : live) {
    const node& n = nodes()[id];
    if (n.per_dispatch) continue;
    if (n.stage > reductions.size()) {
      reductions.resize(n.stage);
      scalars_.resize(n.stage + std::size_t{1});
    }
    (is_reduction(n.code) ? reductions[n.stage - std::size_t{1}] : scalars_[n.stage]).push_back(id);
  }
  for (const auto& of_stage : reductions)
    stage_scheduler{nodes(), live, stages_.emplace_back()}.schedule(of_stage);
}

WAVEMETER_INLINE std::vector<node_id> needed_nodes(const graph& nodes, std::span<const node_id> roots) {
  std::vector<std::uint8_t> is_needed(nodes.size());
  for (const node_id root : roots) is_needed[root] = 1;
  std::size_t count = 0;
  for (auto id = static_cast<node_id>(nodes.size()); id-- > 0;) {
    if (is_needed[id] == 0) continue;
    ++count;
    for (const node_id operand : nodes[id].inputs()) is_needed[operand] = 1;
  }
  std::vector<node_id> needed(count);
  for (node_id id = 0, at = 0; at < count; at += is_needed[id++]) needed[at] = id;
  return needed;
}

WAVEMETER_INLINE std::vector<node_id> program::live_nodes() const {
  std::vector<node_id> roots(outputs().size());
  std::ranges::transform(outputs(), roots.begin(), &program_output::value);
  roots.insert(roots.end(), clamp_alarms_.begin(), clamp_alarms_.end());
  roots.insert(roots.end(), counted_.set_counts().begin(), counted_.set_counts().end());
  for (const doubt_check& doubt : doubts()) roots.insert(roots.end(), {doubt.holds, doubt.shown});
  return needed_nodes(nodes(), roots);
}

WAVEMETER_INLINE void program::add_clamp_alarms(std::span<const node_id> live) {
  for (const node_id id : live) {
    if (nodes()[id].code != op::noise_clamp) continue;
    const node clamp = nodes()[id];
    const node_id difference = clamp.operands[0];
    const node_id scaled = graph_.apply(op::multiply, difference, graph_.constant(-100));
    const node_id alarm =
        graph_.apply(op::logical_and, graph_.apply(op::less, difference, graph_.constant(0)),
                     graph_.apply(op::greater_equal, scaled, clamp.operands[1]));
    clamp_alarms_.push_back(clamp.per_dispatch ? graph_.reduce(op::sum, alarm) : alarm);
  }
}

}  // namespace wavemeter::detail
