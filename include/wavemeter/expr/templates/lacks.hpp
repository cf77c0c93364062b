#pragma once

// Finds, while compiling, what a formula reads and a record lacks.

#include <wavemeter/expr/templates/record_entries.hpp>
#include <wavemeter/expr/templates/steps.hpp>

#include <span>
#include <string_view>
#include <type_traits>

// These have no definitions. A wrong call picks an overload that returns one, so the compiler prints its name
// at the caller's line, and nothing else.
namespace wavemeter::detail::mistake {
struct a_reduction_needs_many_dispatches_not_one_record;
struct the_record_is_of_another_arch_or_schema;
template <fixed_string Name>
struct the_record_lacks;
template <fixed_string Name>
struct give_system_figures_as_the_third_argument_for;
}  // namespace wavemeter::detail::mistake

namespace wavemeter::detail::typed {

struct lack_finder {
  std::span<const input_id> in_record;
  bool has_figures;

  /// The first input that is lacking, or a step with no input. What is only tested for a value, or read once
  /// it has one, may be absent.
  [[nodiscard]] constexpr step first_in(std::span<const step> formula) const {
    const step* end = formula.data() + formula.size();
    return in_operand_before(end);
  }

 private:
  [[nodiscard]] constexpr bool has(input_id input) const {
    for (const input_id& given : in_record) {
      if (given == input) return true;
    }
    return input.kind == input_kind::denom || (has_figures && input.kind == input_kind::figure);
  }

  /// Moves `end` to the operand's start.
  constexpr step in_operand_before(const step*& end) const {
    const step& last = *--end;
    if (last.is_defined()) return first_in(last.defined->formula);
    if (last.is_input()) return has(last.input) ? step{} : last;
    const unsigned operands = operand_count(last.code);
    const step c = operands > 2 ? in_operand_before(end) : step{};
    const op test = last.code == op::select && is_presence_test(end[-1].code) ? (--end)->code : op::none;
    const step b = operands > 1 ? in_operand_before(end) : step{};
    const step a = operands > 0 ? in_operand_before(end) : step{};
    if (is_presence_test(last.code)) return {};
    if (test != op::none && b.is_input()) return test == op::is_present ? c : a;
    if (a.is_input()) return a;
    return b.is_input() ? b : c;
  }
};

/// The mistake that says what a record of `Tags` lacks, in a `type_identity`; void if it lacks nothing.
template <class Node, bool HasFigures, class... Tags>
constexpr auto lack_in() {
  constexpr lack_finder finder{record_entries<Tags...>::template inputs<typename Node::schema_type>,
                               HasFigures};
  constexpr step lacking = finder.first_in(typed::steps_of(Node{}));
  if constexpr (!lacking.is_input()) {
    return std::type_identity<void>{};
  } else {
    constexpr fixed_string<lacking.name.size() + 1> shown{lacking.name};
    using of_figure = mistake::give_system_figures_as_the_third_argument_for<shown>;
    using of_counter = mistake::the_record_lacks<shown>;
    return std::type_identity<
        std::conditional_t<lacking.input.kind == input_kind::figure, of_figure, of_counter>>{};
  }
}

}  // namespace wavemeter::detail::typed
