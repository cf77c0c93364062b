#pragma once

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/data/instruction_sets.hpp>
#include <wavemeter/eval/compile/program.hpp>
#include <wavemeter/eval/run/quantile_sieve.hpp>
#include <wavemeter/eval/run/stage_summary.hpp>

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Consecutive rows of a block, and the summary that they go to.
struct block_part {
  std::size_t first;
  std::size_t rows;
  stage_summary* into;
};

/// One thread's scratch for running a stage over blocks. Running a block of one part allocates only to keep
/// values for quantiles.
class block_runner {
 public:
  /// `plan` must outlive the runner.
  explicit block_runner(const stage& plan, instruction_set isa = best_instruction_set());

  /// Takes the stage's scalars from `by_node`, which is `scalar_values::by_node()`. Call it before `run`.
  void set_scalars(std::span<const double> by_node);

  /// From now on keeps only the values that pass `sieve`, or all if it is null.
  void set_sieve(const quantile_sieve* sieve) { sieve_ = sieve; }

  /// Adds `rows` (1 to `block_rows`) dispatches to `into`. `columns` follows `stage::columns`, and each is
  /// readable up to a multiple of `block_lanes`.
  void run(std::span<const double* const> columns, std::size_t rows, stage_summary& into) {
    const block_part whole{0, rows, &into};
    run(columns, {&whole, 1});
  }

  /// The same for a block that `parts` cover, in order.
  void run(std::span<const double* const> columns, std::span<const block_part> parts);

 private:
  struct block_steps;
  enum class summed : std::uint8_t { no, with_gaps, complete };

  /// What a slot holds in the current block.
  struct slot {
    static constexpr slot_id no_column = ~slot_id{0};

    const double* values = nullptr;
    /// If not, `values` has `block_lanes` copies of the one value.
    bool varies = false;
    /// The column whose values these are, unchanged.
    slot_id column = no_column;
  };

  const stage* plan_;
  instruction_set isa_;
  const quantile_sieve* sieve_ = nullptr;
  std::vector<double> scalars_;
  block_buffer registers_;
  std::vector<slot> slots_;
  /// By column and part, where `is_summed_`. Pooled averages ask for the same sums many times.
  std::vector<double> column_sums_;
  std::vector<summed> is_summed_;
  /// The series that need no more of this block than such sums.
  std::vector<std::pair<std::size_t, const double*>> plain_sums_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/run/block_runner.ipp>
#endif
