#pragma once

#include <wavemeter/eval/summary/row_runner.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>
#include <wavemeter/eval/summary/withheld.hpp>

#include <algorithm>
#include <optional>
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
  throw error{"a summary from release 1.0.0 has no formulas: merge it with one of the same request",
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

WAVEMETER_INLINE void summary_data::add(const kernel_summary& part) {
  const std::size_t place = add_kernel(part.name);
  kernels[place].first_stage.merge(part.first_stage, outline_);
  kernels[place].rows.insert(kernels[place].rows.end(), part.rows.begin(), part.rows.end());
}

WAVEMETER_INLINE bool summary_data::leads(const summary_data& other) const {
  return plan_ && (!other.plan_ || (other.plan_->was_stored && !plan_->was_stored));
}

/// Nothing if that release would have refused the request.
inline std::optional<recording> first_release_recording(const recording& plan) try {
  if (!plan.as_first_released) return std::nullopt;
  return recording{plan.as_first_released(), plan.request, {}};
} catch (const error&) {
  return std::nullopt;
}

WAVEMETER_INLINE summary_layout summary_data::layout_of_like(const summary_data& other) const {
  if (plan_ && other.plan_ && plan_->request.differs_only_in_edition(other.plan_->request))
    return summary_layout{*other.plan_};
  const auto released = plan_ && !other.plan_ ? first_release_recording(*plan_) : std::nullopt;
  if (released && released->shape == other.shape_) return summary_layout{*released};
  throw error{
      "the summaries do not merge: their formulas, options, archs, system specs or collected counters "
      "differ"};
}

WAVEMETER_INLINE void summary_data::merge(const summary_data& other) {
  if (shape_ == other.shape_) {
    if (other.leads(*this)) plan_ = other.plan_;
    for (const kernel_summary& part : other.kernels) add(part);
  } else if (other.is_blank()) {
    // Only its warnings, which say why.
  } else if (is_blank()) {
    summary_data theirs = other;
    theirs.warnings.merge(warnings);
    *this = std::move(theirs);
    return;
  } else if (other.leads(*this)) {
    summary_data both{other.plan_};
    both.merge(*this);
    both.merge(other);
    *this = std::move(both);
    return;
  } else {
    summary_layout theirs = layout_of_like(other);
    const summary_converter converted{std::move(theirs), summary_layout{*plan_}};
    for (const kernel_summary& part : other.kernels) add(converted(part));
  }
  warnings.insert(other.warnings.begin(), other.warnings.end());
  ceilings.merge(other.ceilings);
}

/// The nodes that rest on a series which some of the dispatches lack. Their values would pass for those of
/// all the dispatches, so they get none.
class incomplete_nodes {
 public:
  explicit incomplete_nodes(const program& code) : code_{&code}, marks_(code.nodes().size()) {}

  /// Marks the stage's incomplete series, and empties them.
  void take_from(stage_summary& gathered, const stage& plan, bool all) {
    for (std::size_t i = 0; i < plan.series.size(); ++i) {
      if (!all && !is_missing(gathered.series[i].count)) continue;
      gathered.series[i] = {};
      gathered.kept[i].clear();
      for (const node_id reduction : plan.series[i].reductions) marks_[reduction] = true;
    }
  }

  void withhold(std::vector<result>& values) {
    if (std::ranges::count(marks_, true) == 0) return;
    for (node_id id = 0; id < marks_.size(); ++id) {
      for (const node_id operand : code_->nodes()[id].inputs()) marks_[id] = marks_[id] || marks_[operand];
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (marks_[code_->outputs()[i].value]) values[i] = withheld_value();
    }
  }

 private:
  const program* code_;
  std::vector<bool> marks_;
};

/// Bytes from elsewhere may claim values that they do not hold.
inline void check_kept_values(const stage_summary& gathered, const stage& plan) {
  for (std::size_t i = 0; i < plan.series.size(); ++i) {
    const double wanted = plan.series[i].fractions.empty() ? 0 : gathered.series[i].count;
    if (static_cast<double>(gathered.kept[i].size()) != wanted) throw error{"the summary is damaged"};
  }
}

WAVEMETER_INLINE outcome summary_data::outcome_over(std::span<const kernel_summary> parts) const {
  const auto stages = plan().code.stages();
  const std::size_t width = shape_.kept_width;
  const bool lacks_rows = std::ranges::any_of(parts, [&](const kernel_summary& part) {
    return width != 0 && part.rows.size() / width != part.first_stage.dispatches;
  });
  scalar_values scalars{plan().code};
  incomplete_nodes incomplete{plan().code};
  for (std::size_t index = 0; index < stages.size(); ++index) {
    stage_summary gathered{stages[index]};
    if (index == 0) {
      for (const kernel_summary& part : parts) gathered.merge(part.first_stage, stages[index]);
    } else {
      row_runner runner{plan(), index, scalars};
      for (const kernel_summary& part : parts) {
        // Without columns there are no rows, and the dispatches are only counted.
        const std::size_t rows = width != 0 ? part.rows.size() / width : part.first_stage.dispatches;
        for (std::size_t row = 0; row < rows; ++row) runner.add(part.rows.data() + row * width, gathered);
      }
      runner.flush(gathered);
    }
    incomplete.take_from(gathered, stages[index], index > 0 && lacks_rows);
    check_kept_values(gathered, stages[index]);
    scalars.complete_stage(gathered);
  }
  outcome found = scalars.finish();
  incomplete.withhold(found.values);
  return found;
}

}  // namespace wavemeter::detail
