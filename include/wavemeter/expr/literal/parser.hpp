#pragma once

// The formula language for constant expressions, in which Spirit cannot run. A property test holds this and
// parse/grammar.hpp to one language.

#include <wavemeter/expr/literal/decimal.hpp>
#include <wavemeter/expr/literal/names.hpp>
#include <wavemeter/expr/op.hpp>

#include <cstddef>
#include <span>
#include <string_view>

namespace wavemeter::detail {

struct literal_node {
  op code = op::none;
  /// Other nodes, by their places.
  std::size_t operands[3]{};
  double number = 0;
  /// A variable's has its `$`.
  std::string_view name{};
  int subscript = no_subscript;
};

struct literal_outcome {
  literal_fault syntax = literal_fault::none;
  /// The first name that is wrong, or text among numbers.
  literal_fault meaning = literal_fault::none;
  std::size_t root = 0;

  [[nodiscard]] constexpr literal_fault fault() const {
    return syntax != literal_fault::none ? syntax : meaning;
  }
};

class literal_parser {
 public:
  /// `nodes` is empty to only check the text, or has room for one more than the text has characters.
  constexpr literal_parser(std::string_view text, const literal_names& names,
                           std::span<literal_node> nodes = {})
      : rest_{text}, names_{names}, nodes_{nodes} {}

  constexpr literal_outcome parse() {
    skip();
    start_ = rest_.size();
    found_.root = conditional().place;
    if (!rest_.empty())
      fail(rest_.front() == ')' ? literal_fault::parentheses : literal_fault::lacks_operator);
    return found_;
  }

 private:
  /// What the rules need to know of a part, whether or not nodes are kept.
  struct part {
    std::size_t place = 0;
    op code = op::none;
    /// Of a number, or of the one that is negated; else 0.
    double number = 0;
    std::string_view field{};
    /// How long its postfix code is.
    std::size_t steps = 1;
  };

  enum level { no_infix, either, both, negation, comparison, bit_or, bit_and, terms, product, operand };

  struct infix {
    level binds = no_infix;
    op code = op::none;
    std::size_t size = 1;
  };

  /// Every loop ends, since nothing is left to read.
  constexpr part fail(literal_fault fault) {
    if (found_.syntax == literal_fault::none) found_.syntax = fault;
    rest_ = {};
    return {};
  }
  constexpr void doubt(literal_fault fault) {
    if (found_.meaning == literal_fault::none) found_.meaning = fault;
  }

  constexpr void skip() {
    for (take_while(rest_, is_space); rest_.starts_with('#'); take_while(rest_, is_space))
      take_while(rest_, [](char c) { return c != '\n'; });
  }
  constexpr std::string_view take(std::size_t size) {
    const std::string_view token = rest_.substr(0, size);
    rest_.remove_prefix(size);
    token_end_ = rest_.size();
    skip();
    return token;
  }
  [[nodiscard]] constexpr char at(std::size_t ahead) const {
    return ahead < rest_.size() ? rest_[ahead] : '\0';
  }
  [[nodiscard]] constexpr std::size_t end_of(std::size_t from, bool (*wanted)(char)) const {
    while (wanted(at(from))) ++from;
    return from;
  }
  [[nodiscard]] constexpr bool is_at(std::string_view keyword) const {
    return rest_.starts_with(keyword) && !is_name_part(at(keyword.size()));
  }
  constexpr bool accept(char sign) { return at(0) == sign && !take(1).empty(); }
  constexpr bool accept(std::string_view keyword) { return is_at(keyword) && !take(keyword.size()).empty(); }

  constexpr part add(const literal_node& made, std::size_t steps) {
    if (count_ < nodes_.size()) nodes_[count_] = made;
    ++steps_;
    return {count_++, made.code, made.number, {}, steps};
  }
  constexpr part add(op code, const part& a) {
    part made = add({code, {a.place}}, a.steps + 1);
    made.number = code == op::negate && a.code == op::number ? a.number : 0;
    return made;
  }
  constexpr part add(op code, const part& a, const part& b) {
    if (code == op::subtract && a.field == launch_fields[end_field].name &&
        b.field == launch_fields[start_field].name) {
      steps_ -= 2;
      return add({.code = op::name, .name = launch_fields[duration_field].name}, 1);
    }
    if ((code == op::equal || code == op::not_equal) && (a.code == op::none || b.code == op::none)) {
      --steps_;
      return add(code == op::equal ? op::is_absent : op::is_present, b.code == op::none ? a : b);
    }
    return add({code, {a.place, b.place}}, a.steps + b.steps + 1);
  }

  /// Every recursive edge goes through this.
  constexpr part nested(level least) {
    if (++depth_ > max_formula_depth) return fail(literal_fault::limit);
    const part inner = least == no_infix ? conditional() : operations(least);
    --depth_;
    return inner;
  }

  constexpr part conditional() {
    const part chosen = operations(either);
    if (!accept("if")) return chosen;
    const part condition = operations(either);
    if (!accept("else")) return fail(literal_fault::no_else);
    const part otherwise = nested(no_infix);
    return add({op::select, {chosen.place, condition.place, otherwise.place}},
               chosen.steps + condition.steps + otherwise.steps + 1);
  }

  [[nodiscard]] constexpr infix next_infix() const {
    const bool or_equal = at(1) == '=';
    switch (at(0)) {
      case '*': return {product, op::multiply};
      case '/': return {product, op::divide};
      case '+': return {terms, op::add};
      case '-': return {terms, op::subtract};
      case '&': return {bit_and, op::logical_and};
      case '|': return {bit_or, op::logical_or};
      case '<': return or_equal ? infix{comparison, op::less_equal, 2} : infix{comparison, op::less};
      case '>': return or_equal ? infix{comparison, op::greater_equal, 2} : infix{comparison, op::greater};
      case '=': return or_equal ? infix{comparison, op::equal, 2} : infix{};
      case '!': return or_equal ? infix{comparison, op::not_equal, 2} : infix{};
      case 'a': return is_at("and") ? infix{both, op::logical_and, 3} : infix{};
      case 'o': return is_at("or") ? infix{either, op::logical_or, 2} : infix{};
      default: return {};
    }
  }

  /// The operators that bind at least so tightly.
  constexpr part operations(level least) {
    part left = least <= negation && accept("not") ? add(op::logical_not, nested(negation)) : unary();
    part compared;
    bool is_chain = false;
    for (infix next = next_infix(); next.binds >= least; next = next_infix()) {
      take(next.size);
      is_chain = is_chain && next.binds == comparison;
      steps_ += is_chain ? compared.steps : 0;
      const part right = operations(static_cast<level>(next.binds + 1));
      if ((next.binds == bit_or || next.binds == bit_and) &&
          !(is_condition(left.code) && is_condition(right.code)))
        return fail(literal_fault::bitwise);
      left = is_chain ? add(op::logical_and, left, add(next.code, compared, right))
                      : add(next.code, left, right);
      is_chain = next.binds == comparison;
      compared = right;
    }
    return left;
  }

  constexpr part unary() {
    if (accept('+')) return nested(operand);
    if (accept('-')) return add(op::negate, nested(operand));
    const part base = value();
    if (start_ - token_end_ > max_formula_bytes || steps_ > 2 * max_formula_bytes)
      return fail(literal_fault::limit);
    if (at(0) != '*' || at(1) != '*') return base;
    take(2);
    return add(op::power, base, nested(operand));
  }

  constexpr part value() {
    if (accept('(')) {
      const part inner = nested(no_infix);
      return accept(')') ? inner : unclosed();
    }
    if (is_digit(at(0)) || (at(0) == '.' && is_digit(at(1)))) return number();
    if (at(0) == '$' && is_name_start(at(1))) {
      const std::string_view variable = take(end_of(1, is_name_part));
      if (!is_variable(variable.substr(1))) doubt(literal_fault::variable);
      return add({.code = op::variable, .name = variable}, 1);
    }
    if (at(0) == '"' || at(0) == '\'') return quoted();
    if (!is_name_start(at(0))) return fail(literal_fault::no_value);
    const std::size_t word_size = end_of(0, is_name_part);
    std::size_t size = word_size;
    while (at(size) == '.' && is_name_start(at(size + 1))) size = end_of(size + 1, is_name_part);
    const std::string_view word = take(size);
    return size == word_size && accept('(') ? call(word) : name(word);
  }

  constexpr part unclosed() {
    return fail(rest_.empty() ? literal_fault::parentheses : literal_fault::lacks_operator);
  }

  /// Letters that follow are taken with it, so that "2x" is refused as a whole.
  constexpr part number() {
    std::size_t size = end_of(0, is_digit);
    if (at(size) == '.') size = end_of(size + 1, is_digit);
    if (to_upper(at(size)) == 'E' && (at(size + 1) == '+' || at(size + 1) == '-') && is_digit(at(size + 2)))
      size += 2;
    const double read = decimal_value(take(end_of(size, is_name_part)));
    return is_missing(read) ? fail(literal_fault::number) : add({.code = op::number, .number = read}, 1);
  }

  constexpr part quoted() {
    std::size_t end = 1;
    while (end < rest_.size() && at(end) != at(0) && at(end) != '\n') ++end;
    if (at(end) != at(0)) return fail(literal_fault::no_value);
    doubt(literal_fault::text);
    return add({.code = op::text, .name = take(end + 1).substr(1, end - 1)}, 1);
  }

  constexpr part name(std::string_view word) {
    if (word == "None") return at(0) == '[' ? fail(literal_fault::subscript) : add({}, 1);
    for (const std::string_view reserved : reserved_words) {
      if (word == reserved) return fail(literal_fault::no_value);
    }
    const int index = accept('[') ? subscript() : no_subscript;
    doubt(names_.fault_of(word, index));
    const std::string_view field = launch_field_name(word);
    part made = add({.code = op::name, .name = field.empty() ? word : field, .subscript = index}, 1);
    made.field = field;
    return made;
  }

  constexpr int subscript() {
    std::string_view word = take(end_of(0, is_name_part));
    const bool is_closed = !word.empty() && accept(']');
    if (is_closed && (word == "all" || word == "channel")) return word == "all" ? all_channels : each_channel;
    unsigned index = 0;
    for (const char digit : take_while(word, is_digit))
      index = index > max_subscript ? index : index * 10 + static_cast<unsigned>(digit - '0');
    if (!is_closed || !word.empty() || index > max_subscript) fail(literal_fault::subscript);
    return static_cast<int>(index);
  }

  /// The rest of the arguments of MIN or MAX, which fold from the right. They may be too many to recurse
  /// over, so each gets its node at once, and is linked to the next when that is known.
  constexpr part fold(op code, part argument) {
    part whole;
    for (std::size_t previous = 0, links = 0;; ++links) {
      const bool is_last = !accept(',');
      const part link = is_last ? argument : add({code, {argument.place}}, argument.steps + 1);
      if (links > 0 && previous < nodes_.size()) nodes_[previous].operands[1] = link.place;
      if (links == 0) whole = link;
      whole.steps += links > 0 ? link.steps : 0;
      if (is_last) return accept(')') ? whole : unclosed();
      previous = link.place;
      argument = nested(no_infix);
    }
  }

  constexpr part call(std::string_view function) {
    std::size_t index = 0;
    while (index < function_names.size() && function_names[index] != function) ++index;
    if (index == function_names.size()) return fail(literal_fault::function);
    const op code = function_operations[index];
    const part first = nested(no_infix);
    if ((code == op::min || code == op::max) && at(0) == ',')
      return fold(code == op::min ? op::smaller : op::larger, first);
    const bool has_second = accept(',');
    part second = has_second ? nested(no_infix) : part{};
    if (at(0) == ',') return fail(literal_fault::arguments);
    if (!accept(')')) return unclosed();

    const bool takes_second = operand_count(code) == 2 && function != "MEDIAN";
    if (has_second != takes_second && code != op::round) return fail(literal_fault::arguments);
    if (operand_count(code) == 1) return add(code, first);
    if (!has_second) second = add({.code = op::number, .number = code == op::round ? 0 : 0.5}, 1);
    if (code == op::quantile && second.number > (second.code == op::negate ? 0 : 1))
      return fail(literal_fault::quantile);
    if (code == op::concat) doubt(literal_fault::text);
    return add(code, first, second);
  }

  std::string_view rest_;
  literal_names names_;
  std::span<literal_node> nodes_;
  literal_outcome found_{};
  std::size_t count_ = 0;
  /// How long the postfix code is so far.
  std::size_t steps_ = 0;
  unsigned depth_ = 0;
  /// Counted from the end of the text.
  std::size_t start_ = 0;
  std::size_t token_end_ = 0;
};

}  // namespace wavemeter::detail
