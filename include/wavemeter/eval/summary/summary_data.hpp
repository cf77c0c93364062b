#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>
#include <wavemeter/eval/run/stage_summary.hpp>
#include <wavemeter/eval/summary/conversion.hpp>
#include <wavemeter/eval/summary/kept_ceilings.hpp>
#include <wavemeter/eval/summary/recording.hpp>

#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

/// The content of a `summary`.
class summary_data {
 public:
  explicit summary_data(std::shared_ptr<const recording> plan);
  /// Without a program, as it comes from bytes of format 1.
  explicit summary_data(const summary_shape& shape);

  /// In order of first mention. Some may have no dispatch.
  std::vector<kernel_summary> kernels;
  /// Those of the profiles that it was made of.
  std::set<std::string> warnings;
  kept_ceilings ceilings;

  [[nodiscard]] const summary_shape& shape() const { return shape_; }
  [[nodiscard]] bool has_plan() const { return plan_ != nullptr; }
  /// An error if there is no program.
  [[nodiscard]] const recording& plan() const;
  /// The kernel's place in `kernels`. Allocates only for a new name.
  std::size_t add_kernel(std::string_view name);
  /// One kernel, or none if the name is new.
  [[nodiscard]] std::span<const kernel_summary> kernel_named(std::string_view name) const;

  /// Adds a kernel that has this summary's shape.
  void add(const kernel_summary& part);

  /// Of two releases' formulas for one request, those of this one are kept.
  void merge(const summary_data& other);
  /// The program's outputs over the dispatches of `parts` together.
  [[nodiscard]] outcome outcome_over(std::span<const kernel_summary> parts) const;

 private:
  /// Whether it stands for a process in which nothing could be counted, so that any other can take it in.
  [[nodiscard]] bool is_blank() const { return kernels.empty() && plan_ && plan_->columns.empty(); }
  /// Whether its program is to be preferred to the other's.
  [[nodiscard]] bool leads(const summary_data& other) const;
  /// What the numbers of a summary of another shape stand for; an error unless it is of the same request.
  [[nodiscard]] summary_layout layout_of_like(const summary_data& other) const;

  summary_shape shape_;
  std::shared_ptr<const recording> plan_;
  /// Has the first stage's sizes, which is all that making and merging its summaries takes.
  stage outline_;
  std::unordered_map<std::string, std::size_t, string_hash, std::equal_to<>> places_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/summary/summary_data.ipp>
#endif
