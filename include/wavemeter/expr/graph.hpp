#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/expr/op.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

using node_id = std::uint32_t;

struct node {
  op code = op::none;
  bool per_dispatch = false;
  /// How many passes over the dispatches must be complete before the value can be known.
  std::uint16_t stage = 0;
  /// Earlier nodes. A leaf holds its column (`op::name`) or its reason (`op::none`) in the first.
  std::array<std::uint32_t, 3> operands{};
  /// A constant, or a quantile's fraction.
  double number = 0;

  /// The other members follow from these.
  friend bool operator==(const node& a, const node& b) {
    return a.code == b.code && a.operands[0] == b.operands[0] && a.operands[1] == b.operands[1] &&
           a.operands[2] == b.operands[2] && a.number == b.number;
  }

  [[nodiscard]] std::span<const node_id> inputs() const {
    return std::span{operands}.first(is_reduction(code) ? 1 : operand_count(code));
  }
};

/// Any number of formulas as one flat list, operands first. Equal subexpressions are one node, constants are
/// folded, and what is known to be missing collapses into a leaf that holds the reason.
class graph {
 public:
  /// Makes room for so many more nodes.
  void reserve(std::size_t more);

  node_id constant(double value);
  node_id missing(missing_cause cause, const std::string& why, lack lacks = lack::other);
  node_id column(std::uint32_t column, std::string_view name);
  /// A per-value operation. Unused operands are ignored.
  node_id apply(op code, node_id a, node_id b = 0, node_id c = 0);
  /// A reduction over dispatches, `op::pooled` included.
  node_id reduce(op code, node_id series, double fraction = 0);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const node& operator[](node_id id) const { return nodes_[id]; }
  [[nodiscard]] const shared_remark& reason(const node& missing) const {
    return reasons_[missing.operands[0]];
  }
  [[nodiscard]] std::string_view column_name(std::uint32_t column) const {
    const column_entry& entry = columns_.at(column);
    return {column_names_.data() + entry.name_start, entry.name_size};
  }
  [[nodiscard]] std::string_view column_name(const node& column) const {
    return column_name(column.operands[0]);
  }

  /// The per-dispatch nodes that `root` is made of, itself included, operands first.
  [[nodiscard]] std::vector<node_id> series_of(node_id root) const;

 private:
  struct column_entry {
    /// Its id plus one, or zero.
    node_id node_plus_one = 0;
    std::uint32_t name_size = 0;
    std::size_t name_start = 0;
  };

  /// Zero ends it, since the first node is a leaf.
  struct user_chain {
    node_id first_user = 0;
    node_id next_user = 0;
  };

  node_id append(const node& added);
  node_id& slot_for(const node& wanted);
  node_id intern_by_hash(const node& wanted);
  node_id intern(const node& wanted);
  /// With one operand, `b` repeats `a`.
  node_id fold(op code, node_id a, node_id b);
  [[nodiscard]] node_id fold_select(node_id a, node_id condition, node_id b) const;
  node_id pooled(node_id series);

  std::vector<node> nodes_;
  /// By node. The first few operations whose latest operand it is form a chain, which is mostly still in the
  /// cache.
  std::vector<user_chain> chains_;
  /// An open-addressed set of the constants and of the operations that no chain had room for: each slot is a
  /// node's id plus one, or zero.
  std::vector<node_id> slots_;
  std::size_t used_slots_ = 0;
  std::vector<shared_remark> reasons_;
  std::unordered_map<std::string, node_id> missing_by_reason_;
  /// By column.
  std::vector<column_entry> columns_;
  /// One after the other.
  std::string column_names_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/expr/graph.ipp>
#endif
