#pragma once

// What a typed expression reads, and its value once something supplies that. A source has `value(tag)`, and
// `reduced(node)` if it is to meet reductions.

#include <wavemeter/expr/arithmetic.hpp>
#include <wavemeter/expr/expression.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>

namespace wavemeter::detail::typed {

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

template <class Node, class Source>
[[gnu::always_inline]] constexpr double value_on(const Node& node, Source& source) {
  if constexpr (input_node<Node>) {
    return source.value(node);
  } else if constexpr (is_metric_tag<Node>) {
    return node.compiled->evaluate(source, node.instance);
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

}  // namespace wavemeter::detail::typed
