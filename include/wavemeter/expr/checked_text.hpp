#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/expr/op.hpp>
#include <wavemeter/expr/typed_formula.hpp>
#include <wavemeter/schema/schema.hpp>

#include <string_view>

// Checks the names and parentheses of a formula literal while compiling. The grammar is left to the one
// parser.

namespace wavemeter::detail {
namespace mistake {
inline void formula_names_a_counter_that_the_schema_lacks() {}
inline void formula_names_a_metric_that_the_arch_lacks() {}
inline void formula_names_an_unknown_variable() {}
inline void formula_calls_an_unknown_function() {}
inline void formula_has_unbalanced_parentheses() {}
}  // namespace mistake

constexpr bool is_word_part(char c) { return is_name_part(c) || c == '.'; }

/// `keys` are in order, with a space after each. Compilers limit the steps of a constant expression, so this
/// is a binary search.
constexpr bool is_listed_key(std::string_view keys, std::string_view key) {
  while (!keys.empty()) {
    std::size_t start = keys.size() / 2;
    while (start > 0 && keys[start - 1] != ' ') --start;
    std::string_view later = keys.substr(start);
    const std::string_view middle = take_while(later, is_word_part);
    if (middle == key) return true;
    keys = key < middle ? keys.substr(0, start) : later.substr(1);
  }
  return false;
}

class name_checker {
 public:
  /// `keys` is as for `is_listed_key`; when it is empty, any key passes.
  constexpr name_checker(const schema_info& schema, std::string_view keys, std::string_view text)
      : schema_{&schema}, keys_{keys}, rest_{text} {}

  constexpr void check() {
    int depth = 0;
    while (!rest_.empty() && depth >= 0) {
      if (is_name_start(rest_.front())) {
        check_name(take_while(rest_, is_word_part));
      } else if (is_digit(rest_.front())) {
        take_while(rest_, is_word_part);
      } else {
        depth += check_symbol();
      }
    }
    if (depth != 0) mistake::formula_has_unbalanced_parentheses();
  }

 private:
  static constexpr bool is_key(std::string_view name) {
    take_while(name, is_name_part);
    return !name.empty();
  }

  static constexpr bool is_among(const auto& words, std::string_view name) {
    bool found = false;
    for (const std::string_view word : words) found = found || word == name;
    return found;
  }

  constexpr bool take(char wanted) {
    take_while(rest_, is_space);
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// Returns how the symbol changes the depth of parentheses.
  constexpr int check_symbol() {
    const char symbol = rest_.front();
    rest_.remove_prefix(1);
    if (symbol == '$' && !is_variable(take_while(rest_, is_name_part))) {
      mistake::formula_names_an_unknown_variable();
    }
    if (symbol == '#') take_while(rest_, [](char c) { return c != '\n'; });
    return static_cast<int>(symbol == '(') - static_cast<int>(symbol == ')');
  }

  constexpr void check_name(std::string_view name) {
    if (is_among(reserved_words, name)) return;
    take_while(rest_, is_space);
    if (rest_.starts_with('(')) {
      if (!is_among(function_names, name)) mistake::formula_calls_an_unknown_function();
    } else if (is_key(name)) {
      if (!keys_.empty() && !is_listed_key(keys_, name))
        mistake::formula_names_a_metric_that_the_arch_lacks();
      if (rest_.starts_with('[')) check_subscript(most_channels());
    } else if (const counter_info* counter = listed(name); counter != end()) {
      check_subscript(counter->instances);
    } else if (launch_field_name(name).empty()) {
      mistake::formula_names_a_counter_that_the_schema_lacks();
    }
  }

  constexpr void check_subscript(unsigned channels) {
    if (!take('[')) return;
    if (channels == 0) mistake::this_counter_has_no_channels();
    take_while(rest_, is_space);
    const std::string_view index = take_while(rest_, is_name_part);
    if (index != "all" && channel_number(index) >= channels)
      mistake::channel_index_is_past_the_last_channel();
  }

  /// Compares last letters first, to take few steps.
  [[nodiscard]] constexpr const counter_info* listed(std::string_view name) const {
    const std::string_view plain = without_sum_suffix(name);
    const char plain_end = plain.empty() ? name.back() : plain.back();
    const char name_end = name.back();
    const counter_info* const last = end();
    for (const counter_info* counter = schema_->counters.data(); counter != last; ++counter) {
      const char counter_end = counter->name.data()[counter->name.size() - 1];
      if (counter_end == plain_end && names_counter(plain, counter->name)) return counter;
      if (counter_end == name_end && name == counter->name) return counter;
    }
    return last;
  }

  [[nodiscard]] constexpr unsigned most_channels() const {
    unsigned most = 0;
    for (const counter_info& counter : schema_->counters)
      most = counter.instances > most ? counter.instances : most;
    return most;
  }

  // With sanitizers, g++ cannot compare a pointer with null while compiling, so "none" is the end.
  [[nodiscard]] constexpr const counter_info* end() const {
    return schema_->counters.data() + schema_->counters.size();
  }

  const schema_info* schema_;
  std::string_view keys_;
  std::string_view rest_;
};

/// A literal whose names `Schema` has. It is apart from `formula` because clang 15 crashes on a consteval
/// constructor that is called with braces.
template <class Schema>
struct checked_text {
  std::string_view text;

  template <std::convertible_to<std::string_view> Text>
  consteval checked_text(const Text& literal) : text{literal} {  // NOLINT(google-explicit-constructor)
    std::string_view keys;
    if constexpr (has_builtin_metrics<Schema>) keys = Schema::metric_keys;
    name_checker{Schema::info, keys, text}.check();
  }
};

}  // namespace wavemeter::detail
