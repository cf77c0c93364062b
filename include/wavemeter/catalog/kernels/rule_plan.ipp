#pragma once

#include <wavemeter/catalog/kernels/rule_plan.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/core/add_once.hpp>
#include <wavemeter/eval/summary/withheld.hpp>

#include <algorithm>
#include <string_view>
#include <utility>

namespace wavemeter::detail {

/// The rules of this group compete: a kernel has one bound.
inline constexpr std::string_view bound_group = "bound.";

/// A rule's condition with each name averaged, except inside the condition's own reductions.
inline postfix with_averaged_names(const postfix& condition, averaging average) {
  std::vector<bool> reduced(condition.code.size());
  for (std::size_t i = 0; i < condition.code.size(); ++i) {
    if (!is_reduction(condition.code[i].code)) continue;
    for (std::size_t inner = condition.operand_start(i); inner < i; ++inner) reduced[inner] = true;
  }
  postfix out = condition;
  out.code.clear();
  for (std::size_t i = 0; i < condition.code.size(); ++i) {
    const instruction& at = condition.code[i];
    out.code.push_back(at);
    if (at.code == op::name && !reduced[i])
      out.code.push_back({.code = average == averaging::pooled ? op::pooled : op::avg, .offset = at.offset});
  }
  return out;
}

WAVEMETER_INLINE rule_plan::rule_plan(const per_kernel_outputs& outputs, const catalog_model& model) {
  program_builder& code = outputs.code;
  for (const rule_spec& spec : model.rules) {
    const postfix condition = with_averaged_names(spec.condition, code.context().average);
    const std::size_t place = outputs.add(code.compile_checked(condition));
    rule& added = rules_.emplace_back(rule{{spec.key, spec.title, spec.advice}, place});
    for (const std::string& key : spec.shown) {
      const definition* metric = model.find(key);
      if (metric == nullptr) continue;
      const node_id value = code.compile_key(key);
      outputs.add(value, code.last_note());
      added.blank.metrics.push_back(
          {metric->key, shown_unit(metric->unit, normalization::per_kernel), metric->description});
    }
  }
}

WAVEMETER_INLINE rule_plan::rule_plan(word_reader& in, std::size_t outputs) {
  const auto read_evidence = [&] { return evidence{in.text(), in.text(), in.text()}; };
  rules_ = in.list([&] {
    finding blank{in.text(), in.text(), in.text(), in.list(read_evidence)};
    rule read{std::move(blank), in.index_below(outputs)};
    word_reader::require(read.condition + read.blank.metrics.size() < outputs);
    return read;
  });
}

WAVEMETER_INLINE void rule_plan::write(word_writer& out) const {
  out.list(rules_, [&](const rule& each) {
    for (const std::string* text : {&each.blank.rule, &each.blank.title, &each.blank.remedy}) out.text(*text);
    out.list(each.blank.metrics, [&](const evidence& metric) {
      for (const std::string* text : {&metric.key, &metric.unit, &metric.description}) out.text(*text);
    });
    out.word(each.condition);
  });
}

WAVEMETER_INLINE finding rule_plan::rule::found_in(std::span<const result> values) const {
  finding out{blank.rule, blank.title, blank.remedy};
  for (std::size_t i = 0; i < blank.metrics.size(); ++i) {
    const result& value = values[condition + 1 + i];
    if (!value) continue;
    evidence& shown = out.metrics.emplace_back(blank.metrics[i]);
    shown.value = *value;
    shown.note = value.note();
  }
  return out;
}

WAVEMETER_INLINE bool rule_plan::apply(const ranked_kernel& kernel, advice& into) const {
  kernel_advice& advised =
      into.kernels.emplace_back(kernel_advice{kernel.id, kernel.name, kernel.dispatches, kernel.time_share});
  bool is_complete = true;
  bool seeks_bound = true;
  for (const rule& each : rules_) {
    const std::string& key = each.blank.rule;
    const result& holds = kernel.values[each.condition];
    const bool withheld = is_withheld(holds);
    const bool lacks_data = withheld || holds.cause() == missing_cause::not_collected ||
                            holds.cause() == missing_cause::unknown_spec;
    if (lacks_data) add_once(into.unchecked_rules, key);
    is_complete = is_complete && !withheld;
    const bool applies = holds.value_or(0) != 0;
    if (!key.starts_with(bound_group)) {
      if (applies) advised.findings.push_back(each.found_in(kernel.values));
    } else if (seeks_bound) {
      if (applies) advised.bound = each.found_in(kernel.values);
      // A withheld rule may have been the verdict, so no later one is.
      seeks_bound = !applies && !withheld;
    }
  }
  return is_complete;
}

WAVEMETER_INLINE advice rule_plan::apply(std::span<const ranked_kernel> kernels, std::size_t listed,
                                         std::vector<std::string> warnings) const {
  advice out{.selected_kernels = kernels.size(), .warnings = std::move(warnings)};
  bool is_complete = true;
  for (const ranked_kernel& kernel : hottest(kernels, listed))
    is_complete = apply(kernel, out) && is_complete;
  if (!is_complete)
    out.warnings.emplace_back(
        "a merged summary is from another release, which did not gather what some rules need");
  return out;
}

}  // namespace wavemeter::detail
