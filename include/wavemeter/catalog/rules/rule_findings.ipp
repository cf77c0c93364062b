#pragma once

// What a `rule_plan` says of one kernel.

#include <wavemeter/catalog/rules/ranking.hpp>
#include <wavemeter/catalog/rules/rule_plan.hpp>
#include <wavemeter/core/add_once.hpp>
#include <wavemeter/core/sort.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace wavemeter::detail {

/// In percent of a kernel's time. A finding that cannot save this much is not shown.
inline constexpr double least_gain = 5;

inline std::string number_in_prose(const result& value) {
  if (!value) return "n/a";
  const double scale = std::abs(*value) < 10 ? 10 : 1;
  return exact_number(std::round(*value * scale) / scale);
}

WAVEMETER_INLINE const rule_plan::rule* rule_plan::bound_in(std::span<const result> values) const {
  for (const rule& each : rules_) {
    if (!each.is_bound) continue;
    if (is_withheld(values[each.condition])) break;
    if (values[each.condition].value_or(0) != 0) return &each;
  }
  return nullptr;
}

WAVEMETER_INLINE roofline_verdict rule_plan::verdict(const ranked_kernel& kernel,
                                                     const kernel_variables& variables) const {
  const rule* const bound = bound_in(formulas_.evaluate(kernel.values, variables, verdict_steps_));
  return bound != nullptr ? roofline_verdict{bound->blank.kind, bound->roof} : roofline_verdict{};
}

WAVEMETER_INLINE finding rule_plan::found_in(const rule& held, std::span<const result> values) const {
  finding out = held.blank;
  if (held.gain && values[*held.gain]) out.gain = std::clamp(*values[*held.gain], 0.0, 100.0);
  for (const std::size_t place : held.shown) {
    const result& value = values[shown_[place].step];
    if (!value) continue;
    evidence& shown = out.metrics.emplace_back(shown_[place].blank);
    shown.value = *value;
    shown.note = value.note();
  }
  const auto fitting = std::ranges::find_if(held.remedies, [&](const remedy& option) {
    return !option.condition || values[*option.condition].value_or(0) != 0;
  });
  if (fitting == held.remedies.end()) return out;
  out.remedy = fitting->text;
  for (const std::size_t place : fitting->filled) {
    out.remedy = replace_all(out.remedy, concat('{', shown_[place].blank.key, '}'),
                             number_in_prose(values[shown_[place].step]));
  }
  return out;
}

WAVEMETER_INLINE advice_table rule_plan::table_in(const sheet_plan& wanted,
                                                  std::span<const result> values) const {
  advice_table table = wanted.blank;
  for (const sheet_row& row : wanted.rows) {
    if (!values[shown_[row.shown.front()].step]) continue;
    advice_row& added = table.rows.emplace_back(advice_row{row.name, shown_[row.shown.back()].blank.unit});
    for (const std::size_t place : row.shown) {
      added.keys.push_back(shown_[place].blank.key);
      added.values.push_back(values[shown_[place].step]);
    }
    added.keys.resize(table.columns.size());
    added.values.resize(table.columns.size());
  }
  return table;
}

WAVEMETER_INLINE result rule_plan::lack_in(const rule& checked, std::span<const result> values,
                                           advice& into) const {
  const bool needs_gain = checked.gain && values[checked.condition].value_or(0) != 0;
  const result& needed = values[needs_gain ? *checked.gain : checked.condition];
  const missing_cause cause = needed.cause();
  if (is_withheld(needed)) {
    add_once(into.warnings,
             "a merged summary is from another release, which did not gather what some rules need");
  } else if (cause != missing_cause::not_collected && cause != missing_cause::unknown_spec) {
    return result{0.0};
  }
  add_once(into.unchecked_rules, checked.blank.rule);
  if (lack_of(needed) == lack::counter && !arch_.empty())
    into.plan_command = concat("wavemeter plan --arch ", arch_, " -b advice");
  return needed;
}

/// `lacking` has a value if the bounds lacked nothing.
inline std::string why_unknown(const result& lacking, const advice& advised, bool knows_arch) {
  if (!knows_arch)
    return "The rules need a known arch: give --arch or --gpu, if the GPU is an Instinct or of RDNA 3.5.";
  if (lacking) return "No rule for a bound holds.";
  std::string start = concat("The profile does not tell: ", lacking.why(), '.');
  if (lack_of(lacking) != lack::counter) return start;
  return concat(start, " `", advised.plan_command, "` shows how to collect what would.");
}

WAVEMETER_INLINE void rule_plan::advise(const ranked_kernel& kernel, const kernel_variables& variables,
                                        advice& into) const {
  const std::vector<result> values = formulas_.evaluate(kernel.values, variables, formulas_.steps.size());
  kernel_advice advised{kernel.id, kernel.name, kernel.dispatches, kernel.time_share};
  const rule* const bound = bound_in(values);
  // Figures that give no verdict give no gain either.
  const bool is_void = bound != nullptr && bound->blank.kind == finding_kind::unknown;
  result lacking{0.0};
  for (const rule& each : rules_) {
    const result lacked = lack_in(each, values, into);
    // The last bounds are the most general, so what they lack matters most.
    if (each.is_bound && !lacked && (lack_of(lacked) == lack::counter || lack_of(lacking) != lack::counter))
      lacking = lacked;
    if (each.is_bound || values[each.condition].value_or(0) == 0) continue;
    if (!each.gain || (!is_void && values[*each.gain].value_or(0) >= least_gain))
      advised.findings.push_back(found_in(each, values));
  }
  sort_stably(advised.findings, [](const finding& a, const finding& b) { return urgency(a) > urgency(b); });

  if (bound == nullptr) {
    advised.why_unknown = why_unknown(lacking, into, !arch_.empty());
  } else if (is_void) {
    advised.why_unknown = concat(bound->blank.title, ". ", found_in(*bound, values).remedy);
  } else {
    advised.bound = found_in(*bound, values);
  }
  for (const sheet_plan& wanted : std::span{sheets_}.first(is_void ? 0 : sheets_.size())) {
    if (advice_table table = table_in(wanted, values); !table.rows.empty())
      advised.tables.push_back(std::move(table));
  }
  into.kernels.push_back(std::move(advised));
}

WAVEMETER_INLINE std::vector<time_cause> rule_plan::causes(const ranked_kernel& kernel,
                                                           const kernel_variables& variables) const {
  if (causes_.empty()) return {};
  const std::vector<result> values = formulas_.evaluate(kernel.values, variables, formulas_.steps.size());
  std::vector<time_cause> found;
  for (const cause_plan& each : causes_) {
    if (!values[each.value] || !values[each.weight]) continue;
    time_cause& added = found.emplace_back(each.blank);
    added.value = *values[each.value];
    added.weight = *values[each.weight];
  }
  return found;
}

}  // namespace wavemeter::detail
