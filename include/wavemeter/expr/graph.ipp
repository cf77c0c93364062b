#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/expr/arithmetic.hpp>
#include <wavemeter/expr/graph.hpp>

#include <algorithm>
#include <bit>
#include <queue>
#include <utility>

namespace wavemeter::detail {

/// The built-in catalogue needs about twenty thousand.
inline constexpr std::size_t max_graph_nodes = 2'000'000;
inline constexpr std::uint16_t max_stages = 64;

inline std::uint64_t hash_of(const node& n) {
  std::uint64_t hash = std::bit_cast<std::uint64_t>(n.number) ^ static_cast<std::uint64_t>(n.code);
  for (const std::uint32_t operand : n.operands) {
    hash = (hash ^ (hash >> 32U) ^ (std::uint64_t{operand} << 8U)) * 0x9E3779B97F4A7C15ULL;
  }
  return hash >> 32U;
}

WAVEMETER_INLINE node_id& graph::slot_for(const node& wanted) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t at = hash_of(wanted) & mask;
  while (slots_[at] != 0 && nodes_[slots_[at] - 1] != wanted) at = (at + 1) & mask;
  return slots_[at];
}

WAVEMETER_INLINE void graph::reserve(std::size_t more) {
  nodes_.reserve(std::min(nodes_.size() + more, max_graph_nodes));
  chains_.reserve(nodes_.capacity());
}

WAVEMETER_INLINE node_id graph::append(const node& added) {
  if (nodes_.size() > max_graph_nodes)
    throw error{concat("the formulas are over the limit of ", max_graph_nodes, " operations")};
  nodes_.push_back(added);
  chains_.emplace_back();
  return static_cast<node_id>(nodes_.size() - 1);
}

WAVEMETER_INLINE node_id graph::intern_by_hash(const node& wanted) {
  if (2 * used_slots_ >= slots_.size()) {
    for (const node_id slot :
         std::exchange(slots_, std::vector<node_id>(std::max<std::size_t>(64, 4 * slots_.size())))) {
      if (slot != 0) slot_for(nodes_[slot - 1]) = slot;
    }
  }
  node_id& slot = slot_for(wanted);
  if (slot == 0) {
    slot = append(wanted) + 1;
    ++used_slots_;
  }
  return slot - 1;
}

WAVEMETER_INLINE node_id graph::intern(const node& wanted) {
  constexpr unsigned longest_chain = 12;
  // Those that it does not use are zero.
  const node_id latest = std::max({wanted.operands[0], wanted.operands[1], wanted.operands[2]});
  unsigned length = 0;
  for (node_id user = chains_[latest].first_user; user != 0; user = chains_[user].next_user, ++length) {
    if (nodes_[user] == wanted) return user;
  }
  if (length == longest_chain) return intern_by_hash(wanted);
  const node_id added = append(wanted);
  chains_[added].next_user = std::exchange(chains_[latest].first_user, added);
  return added;
}

WAVEMETER_INLINE node_id graph::constant(double value) {
  if (is_missing(value)) return missing(missing_cause::no_value, "the result is not a number");
  return intern_by_hash({.code = op::number, .number = value == 0 ? 0.0 : value});
}

WAVEMETER_INLINE node_id graph::missing(missing_cause cause, const std::string& why, lack lacks) {
  const auto [entry, is_new] = missing_by_reason_.try_emplace(why);
  if (is_new) {
    entry->second = append({.code = op::none, .operands = {static_cast<std::uint32_t>(reasons_.size())}});
    reasons_.push_back(make_remark(cause, why, lacks));
  }
  return entry->second;
}

WAVEMETER_INLINE node_id graph::column(std::uint32_t column, std::string_view name) {
  if (column >= columns_.size()) columns_.resize(column + std::size_t{1});
  column_entry& entry = columns_[column];
  if (entry.node_plus_one == 0) {
    entry = {append({.code = op::name, .per_dispatch = true, .operands = {column}}) + 1,
             static_cast<std::uint32_t>(name.size()), column_names_.size()};
    column_names_ += name;
  }
  return entry.node_plus_one - 1;
}

inline constexpr node_id not_folded = ~node_id{0};

WAVEMETER_INLINE node_id graph::fold_select(node_id a, node_id condition, node_id b) const {
  if (nodes_[condition].code == op::number) return nodes_[condition].number != 0 ? a : b;
  if (nodes_[condition].code == op::none) return condition;
  return nodes_[a].code == op::none && nodes_[b].code == op::none ? a : not_folded;
}

WAVEMETER_INLINE node_id graph::fold(op code, node_id a, node_id b) {
  const node left = nodes_[a];
  const node right = nodes_[b];
  if (left.code == op::none && (code == op::is_present || code == op::is_absent)) {
    return constant(detail::apply(code, missing_value));
  }
  if (left.code == op::none) return a;
  if (right.code == op::none) return b;
  if (right.code != op::number) return code == op::only_with && a == b ? a : not_folded;

  if ((code == op::divide || code == op::modulo) && right.number == 0) {
    return missing(missing_cause::zero_divisor, "the divisor is zero");
  }
  if (left.code == op::number) return constant(detail::apply(code, left.number, right.number));
  return (code == op::divide || code == op::multiply) && right.number == 1 ? a : not_folded;
}

WAVEMETER_INLINE node_id graph::apply(op code, node_id a, node_id b, node_id c) {
  const unsigned count = operand_count(code);
  node made{.code = code, .operands = {a, count > 1 ? b : 0, count > 2 ? c : 0}};
  const node_id folded = code == op::select ? fold_select(a, b, c) : fold(code, a, count > 1 ? b : a);
  if (folded != not_folded) return folded;
  if ((code == op::add || code == op::multiply) && a > b) made.operands = {b, a, 0};
  for (const node_id operand : made.inputs()) {
    made.per_dispatch = made.per_dispatch || nodes_[operand].per_dispatch;
    made.stage = std::max(made.stage, nodes_[operand].stage);
  }
  return intern(made);
}

WAVEMETER_INLINE node_id graph::reduce(op code, node_id series, double fraction) {
  if (code == op::pooled) return pooled(series);
  const node& operand = nodes_[series];
  if (operand.code == op::none) return code == op::count ? constant(0) : series;
  if (operand.stage == max_stages) throw error{concat("reductions nest more than ", max_stages, " deep")};
  return intern({.code = code,
                 .stage = static_cast<std::uint16_t>(operand.stage + 1),
                 .operands = {series},
                 .number = fraction});
}

WAVEMETER_INLINE std::vector<node_id> graph::series_of(node_id root) const {
  // Highest first, so that all the uses of a node are queued before it is taken.
  std::vector<node_id> found;
  std::priority_queue<node_id> pending;
  for (pending.push(root); !pending.empty();) {
    const node_id id = pending.top();
    pending.pop();
    if (!nodes_[id].per_dispatch || (!found.empty() && found.back() == id)) continue;
    found.push_back(id);
    for (const node_id operand : nodes_[id].inputs()) pending.push(operand);
  }
  std::reverse(found.begin(), found.end());
  return found;
}

WAVEMETER_INLINE node_id graph::pooled(node_id series) {
  if (nodes_[series].code == op::name) return reduce(op::avg, series);
  const std::vector<node_id> parts = series_of(series);
  // Missing wherever one of the counters is.
  node_id all_counters = not_folded;
  for (const node_id part : parts) {
    if (nodes_[part].code != op::name) continue;
    all_counters = all_counters == not_folded ? part : apply(op::only_with, all_counters, part);
  }

  std::vector<node_id> replaced;
  replaced.reserve(parts.size());
  const auto replacement = [&](node_id id) {
    if (!nodes_[id].per_dispatch) return id;
    return replaced[static_cast<std::size_t>(std::lower_bound(parts.begin(), parts.end(), id) -
                                             parts.begin())];
  };
  for (const node_id part : parts) {
    node copy = nodes_[part];
    for (unsigned i = 0; i < operand_count(copy.code); ++i)
      copy.operands.at(i) = replacement(copy.operands.at(i));
    replaced.push_back(copy.code == op::name
                           ? reduce(op::avg, apply(op::only_with, part, all_counters))
                           : apply(copy.code, copy.operands[0], copy.operands[1], copy.operands[2]));
  }
  return replacement(series);
}

}  // namespace wavemeter::detail
