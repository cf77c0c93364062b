#pragma once

#include <wavemeter/data/table.hpp>
#include <wavemeter/eval/compile/compiler.hpp>
#include <wavemeter/eval/compile/output_units.hpp>
#include <wavemeter/eval/compile/program.hpp>
#include <wavemeter/expr/any_formula.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// A program for each kernel, and the stems of the counters that it reads.
struct kernel_part {
  std::shared_ptr<const program> code{};
  name_pool counters{};
};

/// The one way from formulas to a program: each part of a job asks for its values, and gets their places
/// among the outputs. A value that is per-dispatch is averaged.
class program_builder : public compiler {
 public:
  using compiler::compiler;

  /// Makes room for so many outputs of a few nodes each.
  void reserve(std::size_t outputs) {
    goals_.outputs.reserve(outputs);
    nodes().reserve(2 * outputs);
  }

  std::size_t add(node_id value, shared_remark note = {}) {
    goals_.outputs.push_back({average(value), std::move(note)});
    return goals_.outputs.size() - 1;
  }

  /// The formula, with its note and its unit.
  std::size_t add_formula(const postfix& formula, const formula_scope& scope = {}) {
    const node_id value = compile(formula, scope);
    return add(value, note_and_unit(last_note(), unit_of_formula(formula, context())));
  }

  /// Has `part` run for each kernel, in the same reading of the dispatches.
  void add_by_kernel(kernel_part part) {
    for (const std::string& warning : part.code->warnings()) warn(warning);
    goals_.by_kernel = std::move(part.code);
    read_by_kernel_ = std::move(part.counters);
  }

  /// Has the catalogue's doubts checked, for the counters that the outputs so far read.
  void add_doubts() {
    const name_pool read = counters_read();
    for (const doubt_spec& doubt : context().keys->doubts) {
      if (!read.find(folded_name(doubt.counter))) continue;
      const node_id holds = average(compile_checked(doubt.condition));
      const node_id shown = doubt.shown.code.empty() ? holds : average(compile_checked(doubt.shown));
      goals_.doubts.push_back({holds, shown, doubt.counter, doubt.text});
    }
  }

  [[nodiscard]] std::size_t output_count() const { return goals_.outputs.size(); }

  [[nodiscard]] program finish() && {
    goals_.warnings = warnings();
    counted_launches::ask(nodes(), context().columns->columns());
    return {std::move(nodes()), std::move(goals_)};
  }

  [[nodiscard]] kernel_part finish_by_kernel() && {
    name_pool counters = counters_read();
    goals_.is_by_kernel = true;
    return {std::make_shared<const program>(std::move(*this).finish()), std::move(counters)};
  }

 private:
  name_pool counters_read() {
    std::vector<node_id> roots(goals_.outputs.size());
    std::ranges::transform(goals_.outputs, roots.begin(), &program_output::value);
    name_pool counters;
    for (const node_id id : needed_nodes(nodes(), roots)) {
      if (nodes()[id].code != op::name) continue;
      const std::string_view column = nodes().column_name(nodes()[id]);
      counters.number_of(column.substr(0, column.find('[')));
    }
    name_pool names = read_by_kernel_;
    for (const std::string& counter : counters.names()) names.number_of(counter_stem(counter));
    return names;
  }

  program_goals goals_;
  name_pool read_by_kernel_;
};

/// An output for each formula.
inline program_builder with_formulas(std::span<const any_formula> formulas, const compile_context& context) {
  program_builder builder{context};
  for (const any_formula& formula : formulas) builder.add_formula(code_of(formula));
  return builder;
}

/// The names of a profile. `options` has the members `per` and `average`.
compile_context names_in(const table& data, const definitions& keys, const auto& options) {
  return {&data.columns(), &data.system(), data.schema(), &keys, options.per, options.average};
}

}  // namespace wavemeter::detail
