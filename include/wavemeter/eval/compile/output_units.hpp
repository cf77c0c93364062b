#pragma once

#include <wavemeter/core/immortal.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/eval/compile/compiler.hpp>
#include <wavemeter/eval/compile/variables.hpp>
#include <wavemeter/expr/quantity.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// A remark that is only a unit. A report copies one into every cell, so the usual few are never freed, and
/// their copies count nothing.
inline shared_remark unit_remark(const std::string& unit) {
  constexpr std::size_t most_kept = 1024;
  struct kept_units {
    std::mutex lock;
    std::map<std::string, remark> by_name;
  };
  static const auto& owner = immortal(std::make_unique<kept_units>());
  kept_units& kept = *owner;
  if (unit.empty()) return nullptr;
  const std::lock_guard guard{kept.lock};
  if (kept.by_name.size() >= most_kept || unit.size() > most_kept)
    return std::make_shared<const remark>(remark{.unit = unit});
  return {shared_remark{}, &kept.by_name.try_emplace(unit, remark{.unit = unit}).first->second};
}

/// `note` may be null.
inline shared_remark note_and_unit(const shared_remark& note, const std::string& unit) {
  if (note == nullptr) return unit_remark(unit);
  return std::make_shared<const remark>(remark{.text = note->text, .unit = unit});
}

/// Of a name or a variable. A key is taken at its word.
inline quantity quantity_of(const instruction& leaf, const compile_context& names) {
  if (leaf.code == op::variable) {
    if (const spec_field* field = find_spec_field(leaf.name)) return quantity_of(*field);
    const builtin_variable* const defined = find_builtin_variable(leaf.name, names.per);
    if (defined == nullptr) return {quantity::unknown};
    return defined->per ? denom_quantity : quantity_in(defined->unit);
  }
  if (leaf.is_key())
    return quantity_in(names.keys != nullptr ? names.keys->meaning(leaf.name, names.schema).unit : "");
  for (const launch_field& field : launch_fields) {
    if (field.name == leaf.name) return quantity_in(field.unit);
  }
  const counter_info* const counter =
      names.schema != nullptr ? find_counter(*names.schema, leaf.name) : nullptr;
  return counter != nullptr ? quantity_of(*counter) : quantity{quantity::unknown};
}

/// `of_leaf` gives that of a name or a variable. `on_operation` sees each operation, with its first and last
/// operand.
quantity quantity_of(const postfix& formula, auto of_leaf, auto on_operation) {
  std::vector<quantity> stack;
  for (const instruction& at : formula.code) {
    const std::size_t first = stack.size() - operand_count(at.code);
    quantity made = at.code == op::name || at.code == op::variable ? of_leaf(at) : quantity{};
    if (first < stack.size()) {
      on_operation(at, stack[first], stack.back());
      made = quantity_after(at.code, stack[first], stack.back());
    }
    stack.resize(first);
    stack.push_back(at.unit.empty() ? made : quantity_in(at.unit));
  }
  return stack.back();
}

/// Empty where the formula does not tell.
inline std::string unit_of_formula(const postfix& formula, const compile_context& names) {
  const auto of_leaf = [&](const instruction& leaf) { return quantity_of(leaf, names); };
  return shown_unit(quantity_of(formula, of_leaf, [](const auto&... /*operation*/) {}).unit, names.per);
}

}  // namespace wavemeter::detail
