#pragma once

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/layout.hpp>
#include <wavemeter/catalog/per_kernel.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace wavemeter {
namespace detail {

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

/// `values` are those of the rule's shown metrics.
inline finding finding_of(const rule_spec& rule, const catalog_model& model, std::span<const result> values) {
  finding out{.rule = rule.key, .title = rule.title, .remedy = rule.advice};
  for (std::size_t i = 0; i < rule.shown.size(); ++i) {
    const definition* metric = model.find(rule.shown[i]);
    if (metric == nullptr || !values[i]) continue;
    out.metrics.push_back({.key = metric->key,
                           .unit = shown_unit(metric->unit, normalization::per_kernel),
                           .description = metric->description,
                           .value = *values[i]});
  }
  return out;
}

/// `values` hold, for each rule in turn, its condition and then its shown metrics.
inline void apply_rules(const catalog_model& model, std::span<const result> values, kernel_advice& kernel,
                        std::vector<std::string>& unchecked) {
  for (const rule_spec& rule : model.rules) {
    const result& holds = values.front();
    const std::span<const result> shown = values.subspan(1, rule.shown.size());
    values = values.subspan(1 + shown.size());
    const bool lacks_data =
        holds.cause() == missing_cause::not_collected || holds.cause() == missing_cause::unknown_spec;
    if (lacks_data && std::find(unchecked.begin(), unchecked.end(), rule.key) == unchecked.end())
      unchecked.push_back(rule.key);
    if (holds.value_or(0) == 0) continue;
    if (!rule.key.starts_with(bound_group)) {
      kernel.findings.push_back(finding_of(rule, model, shown));
    } else if (!kernel.bound) {
      kernel.bound = finding_of(rule, model, shown);
    }
  }
}

}  // namespace detail

WAVEMETER_INLINE advice advise(const selection& dispatches, const advise_options& options) {
  const any_profile& profile = dispatches.profile();
  const detail::catalog_model& model = detail::model_or_builtin(options.metrics);
  detail::compiler compiled = detail::compiler_for(profile, model, options.average);
  std::vector<detail::node_id> outputs;
  for (const detail::rule_spec& rule : model.rules) {
    const detail::postfix condition = detail::with_averaged_names(rule.condition, options.average);
    outputs.push_back(compiled.average(compiled.compile_checked(condition, detail::no_subscript)));
    for (const std::string& key : rule.shown) outputs.push_back(compiled.average(compiled.compile_key(key)));
  }

  std::vector<detail::kernel_rows> kernels = detail::hottest_kernels(dispatches, 0);
  advice out{.run = profile.name(), .selected_kernels = kernels.size()};
  if (options.listed != 0 && kernels.size() > options.listed) kernels.resize(options.listed);
  const auto values =
      detail::evaluate_per_kernel(compiled, std::move(outputs), profile, kernels, options.run);
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    kernel_advice kernel{.id = kernels[i].id,
                         .name = profile.kernel_names()[kernels[i].id.value],
                         .dispatches = kernels[i].rows.size(),
                         .time_share = kernels[i].time_share};
    detail::apply_rules(model, values[i], kernel, out.unchecked_rules);
    out.kernels.push_back(std::move(kernel));
  }
  return out;
}

}  // namespace wavemeter
