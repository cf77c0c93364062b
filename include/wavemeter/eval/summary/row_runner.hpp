#pragma once

#include <wavemeter/eval/run/block_runner.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>
#include <wavemeter/eval/summary/recording.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Runs a stage of a recording over dispatches that come a row at a time, by turning them into blocks.
class row_runner {
 public:
  /// `scalars` holds what the earlier stages found. `plan` must outlive the runner.
  row_runner(const recording& plan, std::size_t index, const scalar_values& scalars)
      : places_{plan.places[index]}, runner_{plan.code.stages()[index]}, buffer_{places_.size()} {
    runner_.set_scalars(scalars.by_node());
    for (std::size_t i = 0; i < places_.size(); ++i) columns_.push_back(buffer_.column(i));
  }

  /// Rows reach `into` at the latest with `flush`, which must come before any row for another summary.
  void add(const double* row, stage_summary& into) {
    for (std::size_t i = 0; i < places_.size(); ++i) buffer_.column(i)[rows_] = row[places_[i]];
    if (++rows_ == block_rows) flush(into);
  }

  void flush(stage_summary& into) {
    if (rows_ > 0) runner_.run(columns_, rows_, into);
    rows_ = 0;
  }

 private:
  std::span<const std::uint32_t> places_;
  block_runner runner_;
  block_buffer buffer_;
  std::vector<const double*> columns_;
  std::size_t rows_ = 0;
};

}  // namespace wavemeter::detail
