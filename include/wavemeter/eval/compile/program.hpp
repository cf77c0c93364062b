#pragma once

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/eval/compile/counted_launches.hpp>
#include <wavemeter/expr/graph.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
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
  /// The quantiles wanted, ascending. If there are any, values are kept.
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
  /// The series that have `fractions`.
  std::vector<std::uint32_t> with_quantiles{};
};

/// A scalar that a program gives.
struct program_output {
  node_id value = 0;
  /// Its unit, and what to say beside it unless it is zero.
  shared_remark note{};
};

/// A `doubt_spec`, compiled.
struct doubt_check {
  node_id holds = 0;
  node_id shown = 0;
  std::string counter{};
  std::string text{};
};

class program;

/// What a program is made to give. Nothing in it is per-dispatch.
struct program_goals {
  std::vector<program_output> outputs{};
  /// If given, it is run for each kernel, in the same reading of the dispatches.
  std::shared_ptr<const program> by_kernel{};
  std::vector<doubt_check> doubts{};
  /// What is known to need a warning before any value is read.
  std::vector<std::string> warnings{};
  /// It is to be another's `by_kernel`.
  bool is_by_kernel = false;
};

/// Those that are among `roots`, or needed for one, ascending.
std::vector<node_id> needed_nodes(const graph& nodes, std::span<const node_id> roots);

/// A graph cut down to what its outputs need, and scheduled. Immutable, so threads share it.
class program {
 public:
  program(graph nodes, program_goals goals);

  [[nodiscard]] const graph& nodes() const { return graph_; }

  /// The part that is run for each kernel, or null. With one, both it and this have at least one stage.
  [[nodiscard]] const program* by_kernel() const { return goals_.by_kernel.get(); }

  [[nodiscard]] std::span<const program_output> outputs() const { return goals_.outputs; }
  [[nodiscard]] std::span<const doubt_check> doubts() const { return goals_.doubts; }
  [[nodiscard]] std::span<const std::string> warnings() const { return goals_.warnings; }
  /// One, unless reductions nest; none, if no output depends on the dispatches.
  [[nodiscard]] std::span<const stage> stages() const { return stages_; }
  /// The scalars, reductions aside, that can be worked out once this many stages have run.
  [[nodiscard]] std::span<const node_id> scalars_after(std::size_t stages_run) const {
    return scalars_[stages_run];
  }
  /// Scalars that are positive when a NOISE_CLAMP hid more than noise.
  [[nodiscard]] std::span<const node_id> clamp_alarms() const { return clamp_alarms_; }
  [[nodiscard]] const counted_launches& counted() const { return counted_; }

 private:
  [[nodiscard]] std::vector<node_id> live_nodes() const;
  void add_clamp_alarms(std::span<const node_id> live);
  void schedule(std::span<const node_id> live, std::size_t least_stages);

  graph graph_;
  program_goals goals_;
  std::vector<node_id> clamp_alarms_;
  counted_launches counted_;
  std::vector<stage> stages_;
  std::vector<std::vector<node_id>> scalars_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/compile/program.ipp>
#endif
