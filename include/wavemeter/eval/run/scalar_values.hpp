#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/eval/compile/program.hpp>
#include <wavemeter/eval/run/quantile_sieve.hpp>
#include <wavemeter/eval/run/stage_summary.hpp>

#include <span>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// A program's outputs over one group of dispatches.
struct outcome {
  std::vector<result> values{};
  /// A NOISE_CLAMP hid a negative of 1% of its reference or more.
  bool clamped_more_than_noise = false;
  /// The program's doubts that hold: the index and the shown value of each.
  std::vector<std::pair<std::size_t, double>> doubts{};
};

/// The scalars of a program for one group of dispatches, filled in as its stages complete.
class scalar_values {
 public:
  /// `code` must outlive this.
  explicit scalar_values(const program& code);

  /// Starts on another group.
  void restart();
  /// Takes the summary of the next stage. Reorders its kept values, and may use `threads` to do so.
  /// `sieve` is the one that holds them instead, if any.
  void complete_stage(stage_summary& summary, unsigned threads = 1, const quantile_sieve* sieve = nullptr);

  [[nodiscard]] std::span<const double> by_node() const { return values_; }
  /// Once every stage is complete.
  [[nodiscard]] outcome finish() const;

 private:
  void take_quantiles(const series_plan& plan, std::size_t series, stage_summary& summary,
                      const quantile_sieve* sieve);
  void work_out_scalars();
  void add_partial_notes(std::vector<result>& values) const;
  void add_launch_counts(std::vector<result>& values) const;
  [[nodiscard]] shared_remark why_missing(node_id id) const;
  [[nodiscard]] shared_remark why_series_is_empty(node_id series) const;

  const program* program_;
  std::vector<double> values_;
  std::size_t stages_run_ = 0;
  bool has_dispatches_ = true;
  /// The columns in which no dispatch had a value, sorted.
  std::vector<column_id> empty_columns_;
  std::vector<column_id> partial_columns_;
  /// By node: why a scalar is missing.
  std::vector<shared_remark> reasons_;
  /// By node, if counters are multiplexed: how many values a reduction took.
  std::vector<double> reduced_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/run/scalar_values.ipp>
#endif
