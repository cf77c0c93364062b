#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/immortal.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/compile/output_units.hpp>
#include <wavemeter/eval/run/quantiles.hpp>
#include <wavemeter/eval/run/reasons.hpp>
#include <wavemeter/eval/run/scalar_values.hpp>
#include <wavemeter/expr/arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace wavemeter::detail {

/// The reasons that name nothing, made once.
struct common_reasons {
  shared_remark zero_divisor = make_remark(missing_cause::zero_divisor, reasons::zero_divisor);
  shared_remark no_dispatches = make_remark(missing_cause::no_value, reasons::no_dispatches);
  shared_remark no_values = make_remark(missing_cause::no_value, reasons::no_values);
  shared_remark one_value = make_remark(missing_cause::no_value, reasons::one_value);
  shared_remark not_finite = make_remark(missing_cause::no_value, reasons::not_finite);
  shared_remark no_times = make_remark(missing_cause::no_value, reasons::no_times);

  static const common_reasons& get() {
    static const auto& reasons = immortal(common_reasons{});
    return reasons;
  }
};

WAVEMETER_INLINE scalar_values::scalar_values(const program& code)
    : program_{&code},
      values_(code.nodes().size()),
      reasons_(code.nodes().size()),
      reduced_(code.counted().set_counts().empty() ? 0 : code.nodes().size()) {
  work_out_scalars();
}

WAVEMETER_INLINE void scalar_values::restart() {
  stages_run_ = 0;
  empty_columns_.clear();
  partial_columns_.clear();
}

WAVEMETER_INLINE void scalar_values::take_quantiles(const series_plan& plan, std::size_t series,
                                                    stage_summary& summary, const quantile_sieve* sieve) {
  const std::vector<double> sifted =
      sieve != nullptr ? sieve->quantiles(series, summary) : std::vector<double>{};
  if (sieve == nullptr) place_quantiles(summary.kept[series], plan.fractions);
  for (const node_id id : plan.reductions) {
    const node& reduction = program_->nodes()[id];
    if (reduction.code != op::quantile) continue;
    const auto place = std::ranges::lower_bound(plan.fractions, reduction.number) - plan.fractions.begin();
    values_[id] = sieve != nullptr ? sifted[static_cast<std::size_t>(place)]
                                   : placed_quantile(summary.kept[series], reduction.number);
  }
}

WAVEMETER_INLINE void scalar_values::complete_stage(stage_summary& summary, unsigned threads,
                                                    const quantile_sieve* sieve) {
  const stage& plan = program_->stages()[stages_run_++];
  has_dispatches_ = summary.dispatches != 0;
  for (std::size_t i = 0; i < plan.columns.size(); ++i) {
    if (summary.column_seen[i] == 0) empty_columns_.push_back(plan.columns[i]);
    if ((summary.column_seen[i] & column_is_partial) != 0) partial_columns_.push_back(plan.columns[i]);
  }
  std::sort(empty_columns_.begin(), empty_columns_.end());

  constexpr std::uint64_t worth_threads = 4096;
  parallel_for(plan.with_quantiles.size(), summary.dispatches < worth_threads ? 1 : threads,
               [&](std::size_t index, unsigned) {
                 const std::size_t series = plan.with_quantiles[index];
                 take_quantiles(plan.series[series], series, summary, sieve);
               });

  const common_reasons& common = common_reasons::get();
  for (std::size_t i = 0; i < plan.series.size(); ++i) {
    const moments& series = summary.series[i];
    const shared_remark why_empty = series.count == 0 ? why_series_is_empty(plan.series[i].source) : nullptr;
    for (const node_id id : plan.series[i].reductions) {
      if (const op code = program_->nodes()[id].code; code != op::quantile)
        values_[id] = series.reduced(code);
      if (!reduced_.empty()) reduced_[id] = series.count;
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
      const std::string_view name = nodes.column_name(part);
      if (name == "Duration") return common.no_times;
      const bool missed_its_turn = !reduced_.empty() && launch_field_name(name).empty();
      return make_remark(
          missing_cause::not_collected,
          concat(reasons::not_collected(name), missed_its_turn ? ": too few of the sets got a turn" : ""),
          lack::counter);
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

WAVEMETER_INLINE void scalar_values::add_partial_notes(std::vector<result>& values) const {
  const graph& nodes = program_->nodes();
  for (const column_id column : partial_columns_) {
    std::vector<bool> reads_it(nodes.size());
    for (node_id id = 0; id < nodes.size(); ++id) {
      reads_it[id] = nodes[id].code == op::name && nodes[id].operands[0] == column;
      for (const node_id operand : nodes[id].inputs()) reads_it[id] = reads_it[id] || reads_it[operand];
    }
    const shared_remark note =
        make_remark(missing_cause::none, reasons::partial_sum(nodes.column_name(column)));
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] && reads_it[program_->outputs()[i].value]) values[i] = with_note(values[i], note);
    }
  }
}

WAVEMETER_INLINE void scalar_values::add_launch_counts(std::vector<result>& values) const {
  const std::vector<double> launches = program_->counted().by_node(program_->nodes(), values_, reduced_);
  std::map<std::pair<const remark*, double>, shared_remark> made;
  for (std::size_t i = 0; i < values.size(); ++i) {
    // A selection may hold only launches that borrowed the counter from another.
    const double count = std::max(1.0, launches[program_->outputs()[i].value]);
    if (!values[i] || !std::isfinite(count)) continue;
    shared_remark& said = made[{remark_of(values[i]), count}];
    if (!said) {
      said = std::make_shared<const remark>(remark{.text = std::string{values[i].note()},
                                                   .launches = static_cast<std::size_t>(count),
                                                   .unit = std::string{values[i].unit()}});
    }
    values[i] = result{*values[i], said};
  }
}

WAVEMETER_INLINE outcome scalar_values::finish() const {
  outcome out;
  out.values.reserve(program_->outputs().size());
  for (const auto& [id, note] : program_->outputs()) {
    const double value = values_[id];
    if (std::isfinite(value)) {
      const bool drops_note = value == 0 && note && !note->text.empty();
      out.values.emplace_back(value == 0 ? 0.0 : value,
                              drops_note ? unit_remark(note->unit) : note);  // Never -0.
    } else {
      out.values.emplace_back(missing_value,
                              is_missing(value) ? reasons_[id] : common_reasons::get().not_finite);
    }
  }
  add_partial_notes(out.values);
  if (!reduced_.empty()) add_launch_counts(out.values);
  for (const node_id alarm : program_->clamp_alarms()) out.clamped_more_than_noise |= values_[alarm] > 0;
  for (std::size_t i = 0; i < program_->doubts().size(); ++i) {
    const doubt_check& doubt = program_->doubts()[i];
    if (std::abs(values_[doubt.holds]) > 0) out.doubts.emplace_back(i, values_[doubt.shown]);
  }
  return out;
}

}  // namespace wavemeter::detail
