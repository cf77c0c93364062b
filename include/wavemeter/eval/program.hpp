#pragma once

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/expr/graph.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// A stage's values live in slots: first its columns, then its scalars, then its registers.
using slot_id = std::uint32_t;

/// A per-value operation on a block, or, with `op::sum`, the gathering of slot `operands[0]` into the summary
/// of series `target`.
struct step {
  op code = op::none;
  std::uint32_t target = 0;
  std::array<slot_id, 3> operands{};
};

/// A per-dispatch quantity that is reduced, and what its reductions need beyond the count and the sum.
struct series_plan {
  node_id source = 0;
  bool needs_extremes = false;
  bool needs_deviation = false;
  /// The quantiles wanted, ascending. If there are any, every value is kept.
  std::vector<double> fractions{};
  std::vector<node_id> reductions{};
};

/// One pass over the dispatches.
struct stage {
  std::vector<column_id> columns{};
  std::vector<node_id> scalars{};
  std::size_t registers = 0;
  std::vector<step> steps{};
  std::vector<series_plan> series{};
};

/// A graph cut down to what its outputs need, and scheduled. Immutable, so threads share it.
class program {
 public:
  /// Every output is a scalar: none is per-dispatch.
  program(graph nodes, std::vector<node_id> outputs);

  [[nodiscard]] const graph& nodes() const { return graph_; }
  [[nodiscard]] std::span<const node_id> outputs() const { return outputs_; }
  /// One, unless reductions nest; none, if no output depends on the dispatches.
  [[nodiscard]] std::span<const stage> stages() const { return stages_; }
  /// The scalars, reductions aside, that can be worked out once this many stages have run.
  [[nodiscard]] std::span<const node_id> scalars_after(std::size_t stages_run) const {
    return scalars_[stages_run];
  }
  /// Scalars that are positive when a NOISE_CLAMP hid more than noise.
  [[nodiscard]] std::span<const node_id> clamp_alarms() const { return clamp_alarms_; }

 private:
  [[nodiscard]] std::vector<bool> live_nodes() const;
  void add_clamp_alarms(const std::vector<bool>& live);

  graph graph_;
  std::vector<node_id> outputs_;
  std::vector<node_id> clamp_alarms_;
  std::vector<stage> stages_;
  std::vector<std::vector<node_id>> scalars_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/program.ipp>
#endif
