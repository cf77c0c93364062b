#pragma once

// What a typed expression reads, and its value once something supplies that. A source has `has<Tag>` and
// `value(tag)`, and `reduced(node)` if it is to meet reductions.

#include <wavemeter/expr/arithmetic.hpp>
#include <wavemeter/expr/expression.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>

namespace wavemeter::detail {

// These have no definitions. A wrong call picks an overload that returns one, so the compiler prints its name
// at the caller's line, and nothing else.
namespace mistake {
struct a_reduction_needs_many_dispatches_not_one_record;
struct the_record_is_of_another_arch_or_schema;
template <fixed_string Name>
struct the_record_lacks;
template <fixed_string Name>
struct give_system_figures_as_the_third_argument_for;
}  // namespace mistake

namespace typed {

enum class input_kind { none, counter, launch_field, figure, denom };

/// What a leaf reads.
struct input_id {
  input_kind kind = input_kind::none;
  std::size_t index = 0;

  friend constexpr bool operator==(const input_id&, const input_id&) = default;
};

template <class Node>
inline constexpr input_id input_of{};
template <class Schema, std::size_t Index, unsigned Channels>
inline constexpr input_id input_of<counter_tag<Schema, Index, Channels>>{input_kind::counter, Index};
template <std::size_t Index>
inline constexpr input_id input_of<launch_tag<Index>>{input_kind::launch_field, Index};
template <std::size_t Index>
inline constexpr input_id input_of<spec_tag<Index>>{input_kind::figure, Index};
template <>
inline constexpr input_id input_of<denom_tag>{input_kind::denom};

template <class Node>
concept input_node = input_of<Node>.kind != input_kind::none;

template <class Schema>
constexpr std::string_view name_of_input(input_id input) {
  if constexpr (!std::is_void_v<Schema>) {
    if (input.kind == input_kind::counter) return Schema::info.counters[input.index].name;
  }
  if (input.kind == input_kind::launch_field) return launch_fields[input.index].name;
  return input.kind == input_kind::figure ? spec_fields[input.index].name : "denom";
}

template <class Tag>
constexpr int instance_in(const Tag& tag) {
  if constexpr (input_of<Tag>.kind == input_kind::counter) {
    return tag.instance < 0 ? whole_counter : tag.instance;
  } else {
    return whole_counter;
  }
}

template <class Node>
concept presence_test = operation_node<Node> && (Node::code == op::is_present || Node::code == op::is_absent);

/// The first input that `Source` lacks. What is only tested for a value, or read once it has one, may be
/// absent.
template <class Source, class Node>
constexpr input_id first_lacking() {
  if constexpr (input_node<Node>) {
    return Source::template has<Node> ? input_id{} : input_of<Node>;
  } else if constexpr (defined_node<Node>) {
    return first_lacking<Source, definition_type<Node>>();
  } else if constexpr (operation_node<Node> && !presence_test<Node>) {
    using condition = decltype(Node::b);
    const input_id parts[]{first_lacking<Source, decltype(Node::a)>(), first_lacking<Source, condition>(),
                           first_lacking<Source, decltype(Node::c)>()};
    if constexpr (Node::code == op::select && presence_test<condition>) {
      if (first_lacking<Source, decltype(condition::a)>() != input_id{})
        return parts[condition::code == op::is_present ? 2 : 0];
    }
    return parts[0] != input_id{} ? parts[0] : parts[parts[1] != input_id{} ? 1 : 2];
  } else {
    return {};
  }
}

/// The mistake that says what `Source` lacks, in a `type_identity`; void if it lacks nothing.
template <class Source, class Node>
constexpr auto lack_in() {
  constexpr input_id lacking = first_lacking<Source, Node>();
  if constexpr (lacking.kind == input_kind::none) {
    return std::type_identity<void>{};
  } else {
    constexpr std::string_view name = name_of_input<typename Node::schema_type>(lacking);
    constexpr fixed_string<name.size() + 1> shown{name};
    using of_figure = mistake::give_system_figures_as_the_third_argument_for<shown>;
    using of_counter = mistake::the_record_lacks<shown>;
    return std::type_identity<
        std::conditional_t<lacking.kind == input_kind::figure, of_figure, of_counter>>{};
  }
}

template <class Node, class Source>
[[gnu::always_inline]] constexpr double value_on(const Node& node, Source& source) {
  if constexpr (input_node<Node>) {
    return source.value(node);
  } else if constexpr (defined_node<Node>) {
    return typed::value_on(typed::definition_of(node), source);
  } else if constexpr (std::is_same_v<Node, constant>) {
    return node.value;
  } else if constexpr (!operation_node<Node>) {
    return std::is_same_v<Node, none_tag> ? missing_value : 0;
  } else if constexpr (is_reduction(Node::code)) {
    return source.reduced(node);
  } else {
    // In order, since a source may count the reductions that it meets.
    const double a = typed::value_on(node.a, source);
    const double b = typed::value_on(node.b, source);
    return detail::apply<Node::code>(a, b, typed::value_on(node.c, source));
  }
}

}  // namespace typed
}  // namespace wavemeter::detail
