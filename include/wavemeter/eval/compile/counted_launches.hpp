#pragma once

#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/expr/graph.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <algorithm>
#include <limits>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Works out how many launches the values of a graph rest on, when its counters are multiplexed.
class counted_launches {
 public:
  static constexpr double all = std::numeric_limits<double>::infinity();

  /// Makes the graph count the launches of each set among `columns`.
  static void ask(graph& nodes, std::span<const column_info> columns) {
    for (column_id id = 0; id < columns.size(); ++id) {
      if (columns[id].name.starts_with(set_marker_prefix))
        nodes.reduce(op::count, nodes.column(id, columns[id].name));
    }
  }

  counted_launches() = default;
  /// Finds what `ask` put into the graph.
  explicit counted_launches(const graph& nodes) {
    std::unordered_map<std::string, std::vector<node_id>> counts_of_counter;
    for (node_id id = 0; id < nodes.size(); ++id) {
      if (nodes[id].code != op::count) continue;
      const node& column = nodes[nodes[id].operands[0]];
      if (column.code != op::name || !nodes.column_name(column).starts_with(set_marker_prefix)) continue;
      set_counts_.push_back(id);
      for (std::string& name : counters_marked_by(nodes.column_name(column)))
        counts_of_counter[std::move(name)].push_back(id);
    }
    for (node_id id = 0; id < nodes.size() && !set_counts_.empty(); ++id) {
      if (nodes[id].code != op::name) continue;
      const std::string name = folded_name(nodes.column_name(nodes[id]));
      auto found = counts_of_counter.find(name);
      if (found == counts_of_counter.end()) found = counts_of_counter.find(name.substr(0, name.find('[')));
      if (found != counts_of_counter.end()) counters_.emplace_back(id, found->second);
    }
  }

  /// Scalars that must be worked out; none unless counters are multiplexed.
  [[nodiscard]] std::span<const node_id> set_counts() const { return set_counts_; }

  /// By node: the fewest launches that counted any one of its counters, or `all` if it reads none. `reduced`
  /// has each reduction's number of values.
  [[nodiscard]] std::vector<double> by_node(const graph& nodes, std::span<const double> values,
                                            std::span<const double> reduced) const {
    std::vector<double> launches(nodes.size(), all);
    for (const auto& [column, counts] : counters_) {
      launches[column] = 0;
      for (const node_id count : counts) launches[column] += values[count];
    }
    for (node_id id = 0; id < nodes.size(); ++id) {
      for (const node_id operand : nodes[id].inputs())
        launches[id] = std::min(launches[id], launches[operand]);
      // A launch that counted one of two counters, and could borrow none, adds nothing.
      if (is_reduction(nodes[id].code) && launches[id] != all)
        launches[id] = std::min(launches[id], reduced[id]);
    }
    return launches;
  }

 private:
  std::vector<node_id> set_counts_;
  /// Each multiplexed column, and the counts of the sets that hold it.
  std::vector<std::pair<node_id, std::vector<node_id>>> counters_;
};

}  // namespace wavemeter::detail
