#pragma once

#include <wavemeter/expr/expression.hpp>
#include <wavemeter/expr/functions.hpp>
#include <wavemeter/expr/literal/parser.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace wavemeter {
namespace detail::typed {

template <std::size_t Size>
struct literal_tree {
  std::array<literal_node, Size> nodes{};
  literal_outcome outcome{};
};

template <class Schema, fixed_string Text>
inline constexpr auto tree_of = [] {
  literal_tree<sizeof(Text.text)> tree;
  tree.outcome = literal_parser{Text.view(), names_of_schema<Schema>(), tree.nodes}.parse();
  return tree;
}();

template <class Schema, fixed_string Name, int Subscript>
constexpr auto named_leaf() {
  constexpr std::string_view name = Name.view();
  if constexpr (name.starts_with('$')) {
    constexpr std::size_t field = spec_position(name.substr(1));
    if constexpr (field < spec_fields.size()) {
      return spec_tag<field>{};
    } else if constexpr (name == "$denom") {
      return denom_tag{};
    } else {
      static_assert(has_builtin_metrics<Schema>, "wavemeter: only the archs have this variable");
      return variable_tag<Schema, Name>{};
    }
  } else if constexpr (is_key_name(name)) {
    static_assert(has_builtin_metrics<Schema>,
                  "wavemeter: a metric of your own needs `formula` or `runtime`");
    static_assert(builtin<Name>::per_channel ? Subscript >= 0 : Subscript == no_subscript,
                  "wavemeter: a per-channel metric needs a channel's number, and no other takes one");
    return key_tag<Schema, Name>{{}, Subscript};
  } else if constexpr (!launch_field_name(name).empty()) {
    return launch_tag<position_in(launch_fields, name)>{};
  } else {
    constexpr std::size_t index = counter_position(Schema::info.counters, name);
    constexpr counter_info counter = Schema::info.counters[index];
    constexpr bool as_sum = name.ends_with(sum_suffix) && name != counter.name;
    return counter_tag<Schema, index, counter.instances>{{}, as_sum, Subscript};
  }
}

template <class Schema, fixed_string Text, std::size_t Place>
constexpr auto node_at() {
  constexpr const literal_node& at = tree_of<Schema, Text>.nodes[Place];
  if constexpr (at.code == op::number) {
    return constant{{}, at.number};
  } else if constexpr (at.code == op::none) {
    return none_tag{};
  } else if constexpr (operand_count(at.code) == 0) {
    return named_leaf<Schema, fixed_string<at.name.size() + 1>{at.name}, at.subscript>();
  } else if constexpr (operand_count(at.code) == 1) {
    return make<at.code>(node_at<Schema, Text, at.operands[0]>());
  } else if constexpr (operand_count(at.code) == 2) {
    return make<at.code>(node_at<Schema, Text, at.operands[0]>(), node_at<Schema, Text, at.operands[1]>());
  } else {
    return make<at.code>(node_at<Schema, Text, at.operands[0]>(), node_at<Schema, Text, at.operands[1]>(),
                         node_at<Schema, Text, at.operands[2]>());
  }
}

template <class Schema, fixed_string Text>
constexpr auto expression_of() {
  return node_at<Schema, Text, tree_of<Schema, Text>.outcome.root>();
}
template <class Schema, fixed_string Text>
  requires(tree_of<Schema, Text>.outcome.fault() != literal_fault::none)
mistake::in_the_literal<mistake_of(tree_of<Schema, Text>.outcome.fault())> expression_of();

}  // namespace detail::typed

/// A literal as the typed expression that it spells: `expr<gpu, "SQ_INSTS_VALU / SQ_WAVES">`.
template <counter_schema Schema, detail::fixed_string Text>
inline constexpr auto expr = detail::typed::expression_of<typename Schema::schema_type, Text>();

}  // namespace wavemeter
