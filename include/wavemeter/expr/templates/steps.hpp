#pragma once

// A typed expression as constant data, operands before their operation. Whatever only looks at a formula
// reads this, and so needs neither its type nor a template of its own.

#include <wavemeter/core/config.hpp>
#include <wavemeter/expr/templates/inputs.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

/// Calling one of these while compiling stops the compiler, which then prints the function's name.
namespace wavemeter::detail::mistake::in_a_metric {
template <fixed_string Name>
WAVEMETER_HOST_AND_DEVICE void the_record_lacks() {}
template <fixed_string Name>
WAVEMETER_HOST_AND_DEVICE void give_system_figures_as_the_third_argument_for() {}
}  // namespace wavemeter::detail::mistake::in_a_metric

namespace wavemeter::detail::typed {

struct step {
  op code = op::none;
  /// Of an input, a key, or a variable without its `$`.
  std::string_view name{};
  int instance = whole_counter;
  bool as_sum = false;
  input_id input{};
  /// The mistake of a record that lacks the input.
  void (*refuse)() = nullptr;
  const key_facts* defined = nullptr;
  double number = 0;
  /// What `with_unit` says of the value that this completes.
  std::string_view unit{};

  [[nodiscard]] constexpr bool is_input() const { return input.kind != input_kind::none; }
  /// Under its sanitizers, g++ cannot compare `defined` with null while compiling.
  [[nodiscard]] constexpr bool is_defined() const {
    return (code == op::name || code == op::variable) && !is_input();
  }
};

struct caution_text {
  const char* text = nullptr;
  bool is_warning = false;
};

/// The definition of a key, or of a `$variable`, on one arch.
struct key_facts {
  std::span<const step> formula{};
  std::string_view unit{};
  bool is_metric = false;
  bool per_channel = false;
  std::array<caution_text, 4> cautions{};
  std::size_t caution_count = 0;

  constexpr void add_caution(const char* text, bool is_warning) {
    cautions.at(caution_count++) = {text, is_warning};
  }
};

template <class Node>
inline constexpr std::size_t step_count = 1;
template <>
inline constexpr std::size_t step_count<no_operand> = 0;
template <op Code, class A, class B, class C>
inline constexpr std::size_t step_count<operation<Code, A, B, C>> =
    step_count<A> + step_count<B> + step_count<C> + 1;
template <fixed_string Unit, class Inner>
inline constexpr std::size_t step_count<unit_tag<Unit, Inner>> = step_count<Inner>;

/// `add_steps` is found through its argument.
template <class Node>
constexpr std::array<step, step_count<Node>> steps_of(const Node& formula) {
  std::array<step, step_count<Node>> steps{};
  add_steps(formula, steps.data());
  return steps;
}

template <class Schema, fixed_string Name>
inline constexpr auto steps_of_key = typed::steps_of(builtin<Name>::template on<Schema>(each_channel));

template <class Schema, fixed_string Name>
inline constexpr key_facts facts_of = [] {
  using defined = builtin<Name>;
  key_facts facts{steps_of_key<Schema, Name>, defined::unit, defined::is_metric, defined::per_channel};
  defined::template cautions<Schema>(facts);
  return facts;
}();

template <class Tag>
inline constexpr step step_of_input = [] {
  constexpr input_id input = input_of<Tag>;
  constexpr std::string_view name = name_of_input<typename Tag::schema_type>(input);
  constexpr fixed_string<name.size() + 1> shown{name};
  if constexpr (input.kind == input_kind::figure || input.kind == input_kind::denom) {
    return step{.code = op::variable,
                .name = name,
                .input = input,
                .refuse = mistake::in_a_metric::give_system_figures_as_the_third_argument_for<shown>};
  } else {
    return step{op::name, name, whole_counter, false, input, mistake::in_a_metric::the_record_lacks<shown>};
  }
}();

// Each of these returns the place after its steps.

template <input_node Tag>
constexpr step* add_steps([[maybe_unused]] const Tag& leaf, step* at) {
  *at = step_of_input<Tag>;
  if constexpr (input_of<Tag>.kind == input_kind::counter) {
    at->instance = leaf.instance;
    at->as_sum = leaf.as_sum;
  }
  return at + 1;
}

template <class Schema>
constexpr step* add_steps(const metric_tag<Schema>& leaf, step* at) {
  *at = {.code = op::name, .name = leaf.key, .instance = leaf.instance, .defined = leaf.compiled->facts};
  return at + 1;
}

template <class Schema, fixed_string Key>
constexpr step* add_steps(const key_tag<Schema, Key>& leaf, step* at) {
  *at = {.code = op::name, .name = Key.view(), .instance = leaf.instance, .defined = &facts_of<Schema, Key>};
  return at + 1;
}

template <class Schema, fixed_string Name, class Formula>
constexpr step* add_steps(const variable_tag<Schema, Name, Formula>& /*leaf*/, step* at) {
  *at = {.code = op::variable, .name = Name.view().substr(1), .defined = &facts_of<Schema, Name>};
  return at + 1;
}

constexpr step* add_steps(const constant& leaf, step* at) {
  *at = {.code = op::number, .number = leaf.value};
  return at + 1;
}

constexpr step* add_steps(const none_tag& /*leaf*/, step* at) { return at + 1; }
constexpr step* add_steps(const no_operand& /*leaf*/, step* at) { return at; }

template <fixed_string Unit, class Inner>
constexpr step* add_steps(const unit_tag<Unit, Inner>& labelled, step* at) {
  at = add_steps(labelled.inner, at);
  at[-1].unit = Unit.view();
  return at;
}

template <op Code, class A, class B, class C>
constexpr step* add_steps(const operation<Code, A, B, C>& node, step* at) {
  at = add_steps(node.c, add_steps(node.b, add_steps(node.a, at)));
  at->code = Code;
  return at + 1;
}

}  // namespace wavemeter::detail::typed
