#pragma once

#include <wavemeter/data/column_source.hpp>
#include <wavemeter/eval/compile/program.hpp>
#include <wavemeter/eval/run/stage_summary.hpp>

#include <span>
#include <vector>

namespace wavemeter::detail {

/// Both give the same bits.
enum class instruction_set { portable, avx2 };

/// The fastest that this CPU has.
instruction_set best_instruction_set();

/// Consecutive rows of a block, and the summary that they go to.
struct block_part {
  std::size_t first;
  std::size_t rows;
  stage_summary* into;
};

/// One thread's scratch for running a stage over blocks. Running allocates only to keep values for quantiles.
class block_runner {
 public:
  /// `plan` must outlive the runner.
  explicit block_runner(const stage& plan, instruction_set isa = best_instruction_set());

  /// Takes the stage's scalars from `by_node`, which is `scalar_values::by_node()`. Call it before `run`.
  void set_scalars(std::span<const double> by_node);

  /// Adds `rows` (1 to `block_rows`) dispatches to `into`. `columns` follows `stage::columns`, and each is
  /// readable up to a multiple of `block_lanes`.
  void run(std::span<const double* const> columns, std::size_t rows, stage_summary& into) {
    const block_part whole{0, rows, &into};
    run(columns, {&whole, 1});
  }

  /// The same for a block that `parts` cover, in order.
  void run(std::span<const double* const> columns, std::span<const block_part> parts);

 private:
  const stage* plan_;
  instruction_set isa_;
  /// The scalars, each repeated over the lanes, then the registers.
  std::vector<double> scratch_;
  std::vector<const double*> slots_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/run/block_runner.ipp>
#endif
