#pragma once

#include <wavemeter/schema/tags.hpp>

namespace wavemeter::detail {

enum class literal_fault {
  none,
  no_value,
  lacks_operator,
  parentheses,
  no_else,
  number,
  subscript,
  function,
  arguments,
  bitwise,
  quantile,
  limit,
  text,
  counter,
  metric,
  variable,
  past_last_channel,
  no_channels
};

namespace mistake {
template <void (*Mistake)()>
struct in_the_literal;

inline void formula_lacks_a_value_where_one_belongs() {}
inline void formula_lacks_an_operator_between_two_values() {}
inline void formula_has_unbalanced_parentheses() {}
inline void formula_has_an_if_without_else() {}
inline void formula_has_a_malformed_number() {}
inline void formula_has_a_malformed_subscript() {}
inline void formula_calls_an_unknown_function() {}
inline void formula_calls_a_function_with_the_wrong_number_of_arguments() {}
inline void formula_needs_comparisons_in_parentheses_around_its_and_or_signs() {}
inline void formula_has_a_quantile_outside_0_to_1() {}
inline void formula_is_too_long_or_nests_too_deep() {}
inline void formula_holds_text_where_a_number_is_needed() {}
inline void formula_names_a_counter_that_the_schema_lacks() {}
inline void formula_names_a_metric_that_the_arch_lacks() {}
inline void formula_names_an_unknown_variable() {}
}  // namespace mistake

/// The function whose name tells the fault. It is called once the parser has returned, since the compiler
/// prints every call that is under way.
constexpr auto mistake_of(literal_fault fault) -> void (*)() {
  switch (fault) {
    case literal_fault::none: break;
    case literal_fault::no_value: return mistake::formula_lacks_a_value_where_one_belongs;
    case literal_fault::lacks_operator: return mistake::formula_lacks_an_operator_between_two_values;
    case literal_fault::parentheses: return mistake::formula_has_unbalanced_parentheses;
    case literal_fault::no_else: return mistake::formula_has_an_if_without_else;
    case literal_fault::number: return mistake::formula_has_a_malformed_number;
    case literal_fault::subscript: return mistake::formula_has_a_malformed_subscript;
    case literal_fault::function: return mistake::formula_calls_an_unknown_function;
    case literal_fault::arguments:
      return mistake::formula_calls_a_function_with_the_wrong_number_of_arguments;
    case literal_fault::bitwise:
      return mistake::formula_needs_comparisons_in_parentheses_around_its_and_or_signs;
    case literal_fault::quantile: return mistake::formula_has_a_quantile_outside_0_to_1;
    case literal_fault::limit: return mistake::formula_is_too_long_or_nests_too_deep;
    case literal_fault::text: return mistake::formula_holds_text_where_a_number_is_needed;
    case literal_fault::counter: return mistake::formula_names_a_counter_that_the_schema_lacks;
    case literal_fault::metric: return mistake::formula_names_a_metric_that_the_arch_lacks;
    case literal_fault::variable: return mistake::formula_names_an_unknown_variable;
    case literal_fault::past_last_channel: return mistake::channel_index_is_past_the_last_channel;
    case literal_fault::no_channels: return mistake::this_counter_has_no_channels;
  }
  return nullptr;
}

}  // namespace wavemeter::detail
