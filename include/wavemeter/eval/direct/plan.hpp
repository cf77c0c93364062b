#pragma once

// What a direct recorder has to keep, worked out while compiling.

#include <wavemeter/expr/templates/inputs.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace wavemeter::detail::typed {

/// As in the Avg column, a per-dispatch formula is pooled.
template <class Formula>
constexpr auto averaged(Formula formula) {
  if constexpr (Formula::per_dispatch) {
    return make<op::pooled>(formula);
  } else {
    return formula;
  }
}

template <class Node>
concept presence_test = operation_node<Node> && is_presence_test(Node::code);

template <class Node>
concept reduction_node = operation_node<Node> && is_reduction(Node::code);

/// Calls `visit.reduction` with each reduction, in the order in which `value_on` meets them.
template <class Node>
[[gnu::always_inline]] constexpr void for_each_reduction(const Node& node, auto& visit) {
  if constexpr (reduction_node<Node>) {
    visit.reduction(node);
  } else if constexpr (defined_node<Node> && Node::has_reduction) {
    typed::for_each_reduction(typed::definition_of(node), visit);
  } else if constexpr (Node::has_reduction) {
    typed::for_each_reduction(node.a, visit);
    typed::for_each_reduction(node.b, visit);
    typed::for_each_reduction(node.c, visit);
  }
}

/// A counter, one of its instances, or a launch field, whose mean a pooled formula reads.
struct pooled_input {
  input_id input{};
  int instance = whole_counter;
  /// How many instances make up the whole.
  unsigned instances = 0;
  /// Its instances are the L2's channels, of which a GPU may have fewer than its arch.
  bool is_per_channel = false;
  /// A formula tests it against None.
  bool is_optional = false;
};

struct direct_sizes {
  std::size_t inputs = 0;
  std::size_t pools = 0;
  /// The reductions that are not pooled.
  std::size_t series = 0;
  bool keeps_values = false;
};

/// `Room` is an upper bound.
template <direct_sizes Room>
struct direct_plan {
  std::array<pooled_input, Room.inputs> inputs{};
  std::size_t input_count = 0;
  /// By pool, then by input.
  std::array<bool, Room.pools * Room.inputs> reads{};

  [[nodiscard]] constexpr std::size_t place_of(input_id input, int instance) const {
    std::size_t at = 0;
    while (at < input_count && (inputs[at].input != input || inputs[at].instance != instance)) ++at;
    return at;
  }
  [[nodiscard]] constexpr bool is_read(std::size_t by_pool, std::size_t input) const {
    return reads[by_pool * Room.inputs + input];
  }
};

/// Makes a plan. With no room, it only measures.
template <direct_sizes Room>
struct direct_planner {
  direct_plan<Room> plan{};
  direct_sizes sizes{};
  int open_tests = 0;

  template <class Node>
  constexpr void reduction(const Node& node) {
    sizes.keeps_values = sizes.keeps_values || Node::code == op::quantile || decltype(Node::a)::has_reduction;
    if constexpr (Node::code == op::pooled) typed::walk(node.a, *this);
    ++(Node::code == op::pooled ? sizes.pools : sizes.series);
  }

  template <class Node>
  constexpr void operator()([[maybe_unused]] const Node& node) {
    constexpr input_id input = input_of<Node>;
    if constexpr (input.kind == input_kind::counter) {
      constexpr counter_info counter = Node::schema_type::info.counters[input.index];
      add_input(
          {input, instance_in(node), counter.instances, counter.name.starts_with(channel_counter_prefix)});
    } else if constexpr (input.kind == input_kind::launch_field) {
      add_input({input});
    } else if constexpr (presence_test<Node>) {
      ++open_tests;
      typed::walk(node.a, *this);
      --open_tests;
    }
  }

  constexpr void add_input([[maybe_unused]] const pooled_input& read) {
    ++sizes.inputs;
    if constexpr (Room.inputs > 0) {
      const std::size_t place = plan.place_of(read.input, read.instance);
      if (place == plan.input_count) plan.inputs[plan.input_count++] = read;
      plan.inputs[place].is_optional |= open_tests > 0;
      plan.reads[sizes.pools * Room.inputs + place] = true;
    }
  }
};

template <direct_sizes Room>
constexpr direct_planner<Room> planned(const auto&... formulas) {
  direct_planner<Room> planner;
  (typed::for_each_reduction(typed::averaged(formulas), planner), ...);
  return planner;
}

template <class... Schemas>
struct first_schema : std::type_identity<void> {};
template <class First, class... Others>
struct first_schema<First, Others...>
    : std::type_identity<either_schema<First, typename first_schema<Others...>::type>> {};

}  // namespace wavemeter::detail::typed
