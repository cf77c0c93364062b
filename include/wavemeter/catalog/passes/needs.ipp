#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/passes/needs.hpp>
#include <wavemeter/core/add_once.hpp>
#include <wavemeter/eval/compile/variables.hpp>

#include <algorithm>
#include <span>
#include <utility>

namespace wavemeter::detail {

/// The counters of all the operands; a lost one has none.
inline formula_needs needs_of_all(std::span<const formula_needs> operands) {
  formula_needs all;
  for (const formula_needs& operand : operands) {
    for (const counter_use& use : operand.counters) add_once(all.counters, use);
  }
  return all;
}

inline formula_needs needs_of_choice(std::span<const formula_needs> operands) {
  const formula_needs& condition = operands[1];
  if (condition.lacks) return condition;
  if (condition.truth) return operands[*condition.truth ? 0 : 2];
  return operands[0].lacks && operands[2].lacks ? operands[operands[0].lacks->name.empty() ? 2 : 0]
                                                : needs_of_all(operands);
}

inline formula_needs needs_of_operation(op code, std::span<const formula_needs> operands) {
  if (code == op::select) return needs_of_choice(operands);
  const auto lost =
      std::ranges::find_if(operands, [](const formula_needs& each) { return each.lacks.has_value(); });
  if (lost != operands.end()) {
    if (code == op::is_present || code == op::is_absent) return {.truth = code == op::is_absent};
    return code == op::count ? formula_needs{} : *lost;
  }
  if (code == op::logical_not && operands[0].truth) return {.truth = !*operands[0].truth};
  return needs_of_all(operands);
}

/// Such a name is not one that ROCm derives.
inline bool is_of_another_family(std::string_view counter, const schema_info& schema) {
  return std::ranges::any_of(gpu_schemas(), [&](const schema_info* other) {
    return !schema.family.empty() && other->family != schema.family &&
           find_counter(*other, counter) != nullptr;
  });
}

WAVEMETER_INLINE formula_needs needs_finder::walk(const postfix& formula, int channel, bool hardware_only) {
  std::vector<formula_needs> stack;
  for (const instruction& at : formula.code) {
    const unsigned count = operand_count(at.code);
    formula_needs found = count == 0 ? leaf(at, channel, hardware_only)
                                     : needs_of_operation(at.code, std::span{stack}.last(count));
    stack.resize(stack.size() - count);
    stack.push_back(std::move(found));
  }
  return stack.empty() ? formula_needs{} : std::move(stack.back());
}

WAVEMETER_INLINE formula_needs needs_finder::leaf(const instruction& at, int channel, bool hardware_only) {
  if (at.code == op::none) return {.lacks = counter_use{}};
  if (at.code == op::variable) {
    const builtin_variable* const defined = find_builtin_variable(at.name, per_);
    if (defined == nullptr) return {};
    formula_needs found = walk(to_postfix(defined->steps), no_subscript, hardware_only);
    if (defined->per) found.counters.clear();
    return found;
  }
  if (at.is_key() && keys_->meaning(at.name, schema_).known)
    return expand(at.name, at.subscript >= 0 ? at.subscript : channel, hardware_only);
  if (at.code != op::name || at.name == "channel" || !launch_field_name(at.name).empty()) return {};

  const counter_info* const listed = find_counter(*schema_, at.name);
  if (listed == nullptr && is_of_another_family(at.name, *schema_)) return {.lacks = counter_use{}};
  counter_use use{listed != nullptr ? std::string{listed->name} : at.name,
                  at.subscript == each_channel ? channel : at.subscript};
  if ((listed == nullptr && hardware_only) || !can_collect_(use)) return {.lacks = std::move(use)};
  return {.counters = {std::move(use)}};
}

WAVEMETER_INLINE formula_needs needs_finder::expand(std::string_view key, int channel, bool hardware_only) {
  const key_meaning meaning = keys_->meaning(key, schema_);
  if (meaning.formula == nullptr) return {.lacks = counter_use{}};
  const std::tuple use{meaning.formula, channel, hardware_only};
  if (const auto known = expanded_.find(use); known != expanded_.end()) return known->second;

  formula_needs found = walk(*meaning.formula, channel, hardware_only);
  for (const auto& stand_in : keys_->extras(key, schema_).stand_ins) {
    if (!found.lacks) break;
    // A derived counter is made of the very hardware counters that are lacking.
    formula_needs other = walk(*stand_in.first, channel, true);
    if (!other.lacks) found = std::move(other);
  }
  return expanded_.try_emplace(use, std::move(found)).first->second;
}

WAVEMETER_INLINE formula_needs needs_finder::of_divisor() {
  return walk(to_postfix(find_builtin_variable("denom", per_)->steps), no_subscript, false);
}

}  // namespace wavemeter::detail
