#pragma once

#include <wavemeter/expr/literal/parser.hpp>
#include <wavemeter/expr/typed_formula.hpp>

#include <string_view>

namespace wavemeter::detail {

/// A literal that is a formula over `Schema`. It is apart from `formula` because clang 15 crashes on a
/// consteval constructor that is called with braces.
template <class Schema>
struct checked_text {
  std::string_view text;

  template <std::convertible_to<std::string_view> Text>
  consteval checked_text(const Text& literal) : text{literal} {  // NOLINT(google-explicit-constructor)
    const literal_fault fault = literal_parser{text, names_of_schema<Schema>()}.parse().fault();
    if (fault != literal_fault::none) mistake_of(fault)();
  }
};

}  // namespace wavemeter::detail
