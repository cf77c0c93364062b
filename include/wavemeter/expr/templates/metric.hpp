#pragma once

// An arch's metrics share one type, so that they can stand in a list or a loop. These go from a key's
// template to such a value, and back.

#include <wavemeter/expr/templates/any_record.hpp>
#include <wavemeter/expr/templates/steps.hpp>

#include <string_view>
#include <type_traits>

namespace wavemeter::detail::typed {

template <class Schema, fixed_string Key>
constexpr double evaluate_key(const any_record& values, int instance) {
  return typed::value_on(builtin<Key>::template on<Schema>(instance), values);
}

template <class Schema, fixed_string Key>
inline constexpr metric_code code_of_key{&facts_of<Schema, Key>, evaluate_key<Schema, Key>};

/// g++ does not let a template argument point into another.
template <fixed_string Key>
inline constexpr auto key_text = Key;

template <class Schema, fixed_string Key>
constexpr metric_tag<Schema> metric_of() {
  return {{}, key_text<Key>.text, whole_counter, &code_of_key<Schema, Key>};
}

/// The same expression, with each metric's key in its type.
template <auto Node>
constexpr auto with_keys_in_types() {
  using type = std::remove_const_t<decltype(Node)>;
  if constexpr (!holds_metric_tag<type>) {
    return Node;
  } else if constexpr (is_metric_tag<type>) {
    constexpr std::string_view key = Node.key;
    return key_tag<typename type::schema_type, fixed_string<key.size() + 1>{key}>{{}, Node.instance};
  } else if constexpr (operation_node<type>) {
    return make<type::code>(with_keys_in_types<Node.a>(), with_keys_in_types<Node.b>(),
                            with_keys_in_types<Node.c>());
  } else {
    return labelled_as<type::unit>(with_keys_in_types<Node.inner>());
  }
}

}  // namespace wavemeter::detail::typed
