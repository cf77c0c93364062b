#pragma once

#include <wavemeter/catalog/definitions/figures.hpp>
#include <wavemeter/catalog/kernels/per_kernel_outputs.hpp>
#include <wavemeter/catalog/rules/kernel_formulas.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// A formula with each name averaged, except inside the formula's own reductions.
inline postfix with_averaged_names(const postfix& formula, averaging average) {
  std::vector<bool> reduced(formula.code.size());
  for (std::size_t i = 0; i < formula.code.size(); ++i) {
    if (!is_reduction(formula.code[i].code)) continue;
    for (std::size_t inner = formula.operand_start(i); inner < i; ++inner) reduced[inner] = true;
  }
  postfix out{.source = formula.source};
  for (std::size_t i = 0; i < formula.code.size(); ++i) {
    const instruction& at = formula.code[i];
    out.code.push_back(at);
    if (at.code == op::name && !reduced[i])
      out.code.push_back({.code = average == averaging::pooled ? op::pooled : op::avg, .offset = at.offset});
  }
  return out;
}

/// The figures that a formula uses on an arch, through other figures too, that are not yet in `known`. Each
/// comes after those that it uses.
inline std::vector<std::size_t> figures_in(const postfix& formula, const catalog_model& model, arch_set arch,
                                           std::vector<bool>& known) {
  std::vector<std::size_t> found;
  const auto look_in = [&](const postfix& part) {
    for (const instruction& at : part.code) {
      if (!names_figure(at)) continue;
      const std::size_t index = model.figure_index.at(at.name);
      if (!known[index]) found.push_back(index);
      known[index] = true;
    }
  };
  look_in(formula);
  for (std::size_t next = 0; next < found.size();) {
    const definition& figure = model.figures[found[next++]];
    if (const postfix* own = clause_for(figure.formulas, arch)) look_in(*own);
    for (const stand_in& other : figure.stand_ins) look_in(other.formula);
  }
  std::ranges::sort(found);
  return found;
}

/// The formula that is just a key from a rule's list.
inline postfix formula_of_key(std::string_view key) {
  postfix formula;
  key.front() == figure_mark ? formula.push_variable(key.substr(1)) : formula.push_name(key);
  return formula;
}

/// Splits formulas between the engine, which gets every part that needs no figure, and `kernel_formulas`.
class figure_compiler {
 public:
  figure_compiler(const per_kernel_outputs& outputs, const catalog_model& model, kernel_formulas& into)
      : outputs_{outputs},
        model_{model},
        steps_{into.steps},
        arch_{model.arch_of(outputs.code.context().schema)},
        known_(model.figures.size()),
        figures_(model.figures.size()) {}

  /// The step that has the formula's value.
  std::size_t compile(const postfix& formula) {
    for (const std::size_t index : figures_in(formula, model_, arch_, known_))
      figures_[index] = compile_figure(model_.figures[index]);
    return translate(formula);
  }

 private:
  /// An operand: where its code starts, and its step unless it is still left to the engine.
  struct part {
    std::size_t start;
    std::optional<std::size_t> step;
  };

  std::size_t add(kernel_formulas::step made) {
    steps_.push_back(std::move(made));
    return steps_.size() - 1;
  }

  std::size_t compile_figure(const definition& figure) {
    const postfix* const own = clause_for(figure.formulas, arch_);
    std::size_t value = own != nullptr ? translate(*own) : add({op::none});
    for (const stand_in& each : figure.stand_ins) {
      // If neither has a value, the first one's reason stays.
      const std::size_t other = translate(each.formula);
      const std::size_t lacks = add({op::is_absent, {value}});
      const std::size_t helps = add({op::logical_and, {lacks, add({op::is_present, {other}})}});
      value = add({op::select, {other, helps, value}});
    }
    return value;
  }

  std::size_t translate(const postfix& formula) {
    std::vector<part> stack;
    const auto step_of = [&](const part& operand, std::size_t end) {
      return operand.step ? *operand.step : from_engine(formula, operand.start, end);
    };
    for (std::size_t i = 0; i < formula.code.size(); ++i) {
      const instruction& at = formula.code[i];
      const std::span<const part> operands = std::span{stack}.last(operand_count(at.code));
      part made{operands.empty() ? i : operands.front().start, {}};
      if (names_figure(at)) {
        made.step = figures_[model_.figure_index.at(at.name)];
      } else if (is_per_kernel(at)) {
        made.step = add({.code = op::variable, .variable = at.name});
      } else if (std::ranges::any_of(operands, [](const part& each) { return each.step.has_value(); })) {
        kernel_formulas::step applied{at.code};
        for (std::size_t n = 0; n < operands.size(); ++n)
          applied.operands.at(n) = step_of(operands[n], n + 1 < operands.size() ? operands[n + 1].start : i);
        made.step = add(std::move(applied));
      }
      stack.resize(stack.size() - operands.size(), made);
      stack.push_back(made);
    }
    return step_of(stack.back(), formula.code.size());
  }

  std::size_t from_engine(const postfix& formula, std::size_t start, std::size_t end) {
    const auto slice = std::span{formula.code}.subspan(start, end - start);
    if (slice.back().code == op::number) return add({.code = op::number, .number = slice.back().number});
    program_builder& code = outputs_.code;
    const node_id value = code.compile_checked(
        with_averaged_names({{slice.begin(), slice.end()}, formula.source}, code.context().average));
    const shared_remark& note = code.last_note();
    const auto [entry, is_new] = by_output_.try_emplace({value, note ? note->text : ""});
    if (is_new) entry->second = add({op::name, {code.add(value, note)}});
    return entry->second;
  }

  const per_kernel_outputs& outputs_;
  const catalog_model& model_;
  std::vector<kernel_formulas::step>& steps_;
  arch_set arch_;
  std::vector<bool> known_;
  /// By figure, its step.
  std::vector<std::size_t> figures_;
  std::map<std::pair<node_id, std::string>, std::size_t> by_output_;
};

}  // namespace wavemeter::detail
