#pragma once

#include <wavemeter/eval/row_runner.hpp>
#include <wavemeter/eval/summary_data.hpp>

#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE summary_data::summary_data(const summary_shape& shape) : shape_{shape} {
  outline_.series.resize(shape.series, {.needs_deviation = true});
  outline_.columns.resize(shape.columns);
}

WAVEMETER_INLINE summary_data::summary_data(std::shared_ptr<const recording> plan)
    : summary_data{plan->shape} {
  plan_ = std::move(plan);
}

WAVEMETER_INLINE const recording& summary_data::plan() const {
  if (plan_) return *plan_;
  throw error{"a deserialized summary has no formulas: merge it with one that was made here",
              error_kind::usage};
}

WAVEMETER_INLINE std::size_t summary_data::add_kernel(std::string_view name) {
  if (const auto found = places_.find(name); found != places_.end()) return found->second;
  kernels.push_back({std::string{name}, stage_summary{outline_}});
  return places_.emplace(name, kernels.size() - 1).first->second;
}

WAVEMETER_INLINE std::span<const kernel_summary> summary_data::kernel_named(std::string_view name) const {
  const auto found = places_.find(name);
  return found == places_.end() ? std::span<const kernel_summary>{}
                                : std::span{kernels}.subspan(found->second, 1);
}

WAVEMETER_INLINE void summary_data::merge(const summary_data& other) {
  if (shape_ != other.shape_) {
    throw error{
        "the summaries do not merge: their formulas, options, archs, system specs or collected counters "
        "differ"};
  }
  if (!plan_) plan_ = other.plan_;
  for (const kernel_summary& part : other.kernels) {
    const std::size_t place = add_kernel(part.name);
    kernels[place].first_stage.merge(part.first_stage, outline_);
    kernels[place].rows.insert(kernels[place].rows.end(), part.rows.begin(), part.rows.end());
  }
}

/// Bytes from elsewhere may claim values that they do not hold.
inline void check_kept_values(const stage_summary& gathered, const stage& plan) {
  for (std::size_t i = 0; i < plan.series.size(); ++i) {
    const double wanted = plan.series[i].fractions.empty() ? 0 : gathered.series[i].count;
    if (static_cast<double>(gathered.kept[i].size()) != wanted) throw error{"the summary is damaged"};
  }
}

WAVEMETER_INLINE outcome summary_data::outcome_over(std::span<const kernel_summary> parts) const {
  const auto stages = plan().code->stages();
  scalar_values scalars{*plan().code};
  for (std::size_t index = 0; index < stages.size(); ++index) {
    stage_summary gathered{stages[index]};
    if (index == 0) {
      for (const kernel_summary& part : parts) gathered.merge(part.first_stage, stages[index]);
      check_kept_values(gathered, stages[index]);
    } else {
      row_runner runner{plan(), index, scalars};
      for (const kernel_summary& part : parts) {
        for (std::size_t row = 0; row < part.first_stage.dispatches; ++row) {
          runner.add(part.rows.data() + row * shape_.kept_width, gathered);
        }
      }
      runner.flush(gathered);
    }
    scalars.complete_stage(gathered);
  }
  return scalars.finish();
}

}  // namespace wavemeter::detail
