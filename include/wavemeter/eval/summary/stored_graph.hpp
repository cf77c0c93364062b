#pragma once

#include <wavemeter/eval/summary/words.hpp>
#include <wavemeter/expr/graph.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace wavemeter::detail {

/// An operation is stored, and hashed into fingerprints, as its place here. New ones go at the end.
inline constexpr std::array stored_operations{
    op::number,      op::none,          op::name,      op::variable,    op::text,        op::negate,
    op::logical_not, op::is_present,    op::is_absent, op::to_int,      op::add,         op::subtract,
    op::multiply,    op::divide,        op::power,     op::modulo,      op::less,        op::less_equal,
    op::greater,     op::greater_equal, op::equal,     op::not_equal,   op::logical_and, op::logical_or,
    op::smaller,     op::larger,        op::round,     op::noise_clamp, op::only_with,   op::concat,
    op::select,      op::avg,           op::min,       op::max,         op::sum,         op::count,
    op::std_dev,     op::pooled,        op::quantile};
static_assert(stored_operations.size() == static_cast<std::size_t>(op::quantile) + 1);

inline std::uint64_t stored_code(op code) {
  return static_cast<std::uint64_t>(std::ranges::find(stored_operations, code) - stored_operations.begin());
}

/// Each node is its operation, its operands, and its number, its column's name or why it is missing.
inline void write_graph(const graph& nodes, word_writer& out) {
  out.word(nodes.size());
  for (node_id id = 0; id < nodes.size(); ++id) {
    const node& each = nodes[id];
    out.word(stored_code(each.code));
    for (const node_id operand : each.inputs()) out.word(operand);
    if (each.code == op::number || each.code == op::quantile) out.real(each.number);
    if (each.code == op::name) out.text(nodes.column_name(each));
    if (each.code != op::none) continue;
    const remark& why = *nodes.reason(each);
    out.choice(why.cause);
    out.choice(why.lacks);
    out.text(why.text);
  }
}

/// Builds a stored graph anew, so that it is as sound as one that was compiled here.
class graph_reader {
 public:
  explicit graph_reader(word_reader& in) : in_{&in} {
    for (std::uint64_t left = in.word(); left > 0; --left) ids_.push_back(read_node());
  }

  graph nodes;

  /// Reads a reference to a node.
  node_id id() { return ids_[in_->index_below(ids_.size())]; }

 private:
  node_id read_node() {
    const op code = stored_operations.at(in_->index_below(stored_operations.size()));
    word_reader::require(code != op::variable && code != op::text && code != op::concat &&
                         code != op::pooled);
    if (code == op::number) return nodes.constant(in_->real());
    if (code == op::name) return nodes.column(columns_++, in_->text());
    if (code == op::none) {
      const missing_cause cause = in_->choice_up_to(missing_cause::no_value);
      const lack lacks = in_->choice_up_to(lack::launch_field);
      return nodes.missing(cause, in_->text(), lacks);
    }
    std::array<node_id, 3> operands{};
    for (std::size_t i = 0; i < (is_reduction(code) ? 1 : operand_count(code)); ++i) operands.at(i) = id();
    if (!is_reduction(code)) return nodes.apply(code, operands[0], operands[1], operands[2]);
    const double fraction = code == op::quantile ? in_->real() : 0;
    word_reader::require(fraction >= 0 && fraction <= 1);
    return nodes.reduce(code, operands[0], fraction);
  }

  word_reader* in_;
  /// By stored place.
  std::vector<node_id> ids_;
  std::uint32_t columns_ = 0;
};

}  // namespace wavemeter::detail
