#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/quantiles.hpp>
#include <wavemeter/eval/scalar_values.hpp>
#include <wavemeter/expr/arithmetic.hpp>

#include <algorithm>
#include <cmath>

namespace wavemeter::detail {

/// The reasons that name nothing, made once.
struct common_reasons {
  shared_remark zero_divisor = make_remark(missing_cause::zero_divisor, "no dispatch had a non-zero divisor");
  shared_remark no_dispatches = make_remark(missing_cause::no_value, "there are no dispatches");
  shared_remark no_values = make_remark(missing_cause::no_value, "no dispatch has a value");
  shared_remark one_value = make_remark(missing_cause::no_value, "STD needs at least two values");
  shared_remark not_finite = make_remark(missing_cause::no_value, "the result is not a finite number");
  shared_remark no_times = make_remark(missing_cause::no_value, "no dispatch has usable timestamps");

  static const common_reasons& get() {
    static const common_reasons reasons;
    return reasons;
  }
};

inline double reduced_value(const node& reduction, const moments& series, std::span<const double> kept) {
  if (reduction.code == op::count) return series.count;
  if (series.count == 0) return missing_value;
  switch (reduction.code) {
    case op::avg: return series.sum / series.count;
    case op::min: return series.min;
    case op::max: return series.max;
    case op::sum: return series.sum;
    case op::std_dev: return series.count > 1 ? std::sqrt(series.spread / (series.count - 1)) : missing_value;
    default: return placed_quantile(kept, reduction.number);
  }
}

WAVEMETER_INLINE scalar_values::scalar_values(const program& code)
    : program_{&code}, values_(code.nodes().size()), reasons_(code.nodes().size()) {
  work_out_scalars();
}

WAVEMETER_INLINE void scalar_values::restart() {
  stages_run_ = 0;
  empty_columns_.clear();
}

WAVEMETER_INLINE void scalar_values::complete_stage(stage_summary& summary, unsigned threads) {
  const stage& plan = program_->stages()[stages_run_++];
  has_dispatches_ = summary.dispatches != 0;
  for (std::size_t i = 0; i < plan.columns.size(); ++i) {
    if (summary.column_seen[i] == 0) empty_columns_.push_back(plan.columns[i]);
  }
  std::sort(empty_columns_.begin(), empty_columns_.end());

  constexpr std::uint64_t worth_threads = 4096;
  parallel_for(plan.series.size(), summary.dispatches < worth_threads ? 1 : threads,
               [&](std::size_t i, unsigned) { place_quantiles(summary.kept[i], plan.series[i].fractions); });

  const common_reasons& common = common_reasons::get();
  for (std::size_t i = 0; i < plan.series.size(); ++i) {
    const moments& series = summary.series[i];
    const shared_remark why_empty = series.count == 0 ? why_series_is_empty(plan.series[i].source) : nullptr;
    for (const node_id id : plan.series[i].reductions) {
      values_[id] = reduced_value(program_->nodes()[id], series, summary.kept[i]);
      if (!is_missing(values_[id])) continue;
      reasons_[id] = why_empty ? why_empty : (series.count == 1 ? common.one_value : common.not_finite);
    }
  }
  work_out_scalars();
}

WAVEMETER_INLINE void scalar_values::work_out_scalars() {
  for (const node_id id : program_->scalars_after(stages_run_)) {
    const node& scalar = program_->nodes()[id];
    const auto& [a, b, c] = scalar.operands;
    if (operand_count(scalar.code) == 0) {
      values_[id] = scalar.code == op::number ? scalar.number : missing_value;
    } else {
      values_[id] = apply(scalar.code, values_[a], values_[b], values_[c]);
    }
    if (is_missing(values_[id])) reasons_[id] = why_missing(id);
  }
}

WAVEMETER_INLINE shared_remark scalar_values::why_missing(node_id id) const {
  const node& scalar = program_->nodes()[id];
  const auto& [a, b, c] = scalar.operands;
  if (scalar.code == op::none) return program_->nodes().reason(scalar);
  if (scalar.code == op::select) return reasons_[is_missing(values_[b]) ? b : (values_[b] != 0 ? a : c)];
  for (const node_id operand : scalar.inputs()) {
    if (is_missing(values_[operand])) return reasons_[operand];
  }
  const bool divides = scalar.code == op::divide || scalar.code == op::modulo;
  return divides && values_[b] == 0 ? common_reasons::get().zero_divisor : common_reasons::get().not_finite;
}

WAVEMETER_INLINE shared_remark scalar_values::why_series_is_empty(node_id series) const {
  const common_reasons& common = common_reasons::get();
  const graph& nodes = program_->nodes();
  if (!has_dispatches_) return common.no_dispatches;
  if (!nodes[series].per_dispatch) return reasons_[series];

  shared_remark likeliest = common.no_values;
  for (const node_id id : nodes.series_of(series)) {
    const node& part = nodes[id];
    if (part.code == op::name &&
        std::binary_search(empty_columns_.begin(), empty_columns_.end(), part.operands[0])) {
      const std::string& name = nodes.column_name(part);
      if (name == "Duration") return common.no_times;
      return make_remark(missing_cause::not_collected,
                         concat("counter ", name, " was not collected for these dispatches"));
    }
    if (part.code == op::divide || part.code == op::modulo) likeliest = common.zero_divisor;
    for (const node_id operand : part.inputs()) {
      // The `else None` of a guard is not the cause; what it guards against is.
      const bool is_missing_scalar = !nodes[operand].per_dispatch && is_missing(values_[operand]);
      if (is_missing_scalar &&
          (part.code != op::select || reasons_[operand]->cause != missing_cause::no_value)) {
        return reasons_[operand];
      }
    }
  }
  return likeliest;
}

WAVEMETER_INLINE outcome scalar_values::finish() const {
  outcome out;
  out.values.reserve(program_->outputs().size());
  for (const node_id id : program_->outputs()) {
    const double value = values_[id];
    if (std::isfinite(value)) {
      out.values.emplace_back(value == 0 ? 0.0 : value);  // Never -0.
    } else {
      out.values.emplace_back(missing_value,
                              is_missing(value) ? reasons_[id] : common_reasons::get().not_finite);
    }
  }
  for (const node_id alarm : program_->clamp_alarms()) out.clamped_more_than_noise |= values_[alarm] > 0;
  return out;
}

}  // namespace wavemeter::detail
