#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/recording.hpp>
#include <wavemeter/eval/scalar_values.hpp>
#include <wavemeter/eval/stage_summary.hpp>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

/// What has been gathered from one kernel's dispatches.
struct kernel_summary {
  std::string name;
  stage_summary first_stage;
  /// With nested reductions, every dispatch's row: later stages depend on all of the first.
  std::vector<double> rows{};
};

/// The content of a `summary`.
class summary_data {
 public:
  explicit summary_data(std::shared_ptr<const recording> plan);
  /// Without a program, as it comes from bytes.
  explicit summary_data(const summary_shape& shape);

  /// In order of first mention. Some may have no dispatch.
  std::vector<kernel_summary> kernels;

  [[nodiscard]] const summary_shape& shape() const { return shape_; }
  /// An error if there is no program.
  [[nodiscard]] const recording& plan() const;
  /// The kernel's place in `kernels`. Allocates only for a new name.
  std::size_t add_kernel(std::string_view name);
  /// One kernel, or none if the name is new.
  [[nodiscard]] std::span<const kernel_summary> kernel_named(std::string_view name) const;

  void merge(const summary_data& other);
  /// The program's outputs over the dispatches of `parts` together.
  [[nodiscard]] outcome outcome_over(std::span<const kernel_summary> parts) const;

 private:
  summary_shape shape_;
  std::shared_ptr<const recording> plan_;
  /// Has the first stage's sizes, which is all that making and merging its summaries takes.
  stage outline_;
  std::unordered_map<std::string, std::size_t, string_hash, std::equal_to<>> places_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/summary_data.ipp>
#endif
