#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/parse/formula_builder.hpp>

#if !defined(__cpp_rtti) && !defined(BOOST_SPIRIT_X3_NO_RTTI)
#define BOOST_SPIRIT_X3_NO_RTTI
#endif
#include <boost/spirit/home/x3.hpp>

#include <functional>
#include <string_view>

// Python's expression syntax. Actions emit postfix code and X3 does not undo them, so no rule may fail after
// one has run: where there is no other way on, `expected` throws.

namespace wavemeter::detail::grammar {

namespace x3 = boost::spirit::x3;

/// The key under which the context holds the `formula_builder`.
struct builder_tag;

/// One character that passes `Test`. X3's own classes assert on bytes that are not ASCII.
template <bool (*Test)(char)>
struct char_if : x3::char_parser<char_if<Test>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  template <class Context>
  [[nodiscard]] bool test(char c, const Context& /*context*/) const {
    return Test(c);
  }
};

constexpr bool is_on_line(char c) { return c != '\n'; }

template <char Quote>
constexpr bool is_on_line_before(char c) {
  return c != Quote && is_on_line(c);
}

template <class Context>
std::string_view matched_text(const Context& context) {
  const auto& range = x3::_attr(context);
  return {range.begin(), range.end()};
}

struct builder_action {
  void (formula_builder::*member)(std::string_view);

  template <class Context>
  void operator()(const Context& context) const {
    (x3::get<builder_tag>(context).get().*member)(matched_text(context));
  }
};

struct expected_action {
  const char* what;

  template <class Context>
  void operator()(const Context& context) const {
    x3::get<builder_tag>(context).get().expected(matched_text(context), what);
  }
};

using build = formula_builder;

/// Hands what `parser` matches to the builder.
constexpr auto as(void (build::*member)(std::string_view), const auto& parser) {
  return x3::raw[parser][builder_action{member}];
}
constexpr auto then(void (build::*member)(std::string_view)) { return as(member, x3::eps); }
constexpr auto expected(const char* what) { return x3::raw[x3::eps][expected_action{what}]; }

/// Every recursive edge goes through this, which bounds the stack.
constexpr auto nested(const auto& parser) { return then(&build::enter) >> parser >> then(&build::leave); }

/// `symbol operand`, after a left operand.
constexpr auto infix(const auto& symbol, const auto& operand) {
  return as(&build::open_operator, symbol) >> operand >> then(&build::close_infix);
}
constexpr auto prefix(const auto& symbol, const auto& operand) {
  return as(&build::open_operator, symbol) >> nested(operand) >> then(&build::close_prefix);
}

inline constexpr char_if<is_digit> digit;
inline constexpr char_if<is_name_part> name_part;
inline constexpr auto skipped = char_if<is_space>{} | ('#' >> *char_if<is_on_line>{});
inline constexpr auto word = char_if<is_name_start>{} >> *name_part;

/// Each of the operators that may follow a value would otherwise skip them anew.
inline constexpr auto past_blanks = x3::eps;

constexpr auto keyword(const char* text) { return x3::lexeme[x3::lit(text) >> !name_part]; }

// Letters that follow a number are taken with it, so that "2x" is refused as a whole.
inline constexpr auto number =
    x3::lexeme[((+digit >> -('.' >> *digit)) | ('.' >> +digit)) >>
               -((x3::lit('e') | 'E') >> (x3::lit('+') | '-') >> digit) >> *name_part];
inline constexpr auto quoted = x3::lexeme[('"' >> *char_if<is_on_line_before<'"'>>{} >> '"') |
                                          ('\'' >> *char_if<is_on_line_before<'\''>>{} >> '\'')];
inline constexpr auto comparator = x3::lit("<=") | ">=" | "==" | "!=" | '<' | '>';

inline constexpr x3::rule<struct conditional_id> conditional{"conditional"};
inline constexpr x3::rule<struct disjunction_id> disjunction{"disjunction"};
inline constexpr x3::rule<struct negation_id> negation{"negation"};
inline constexpr x3::rule<struct bit_or_id> bit_or{"bit_or"};
inline constexpr x3::rule<struct terms_id> terms{"terms"};
inline constexpr x3::rule<struct unary_id> unary{"unary"};
inline constexpr x3::rule<struct value_id> value{"value"};

inline constexpr auto call = &(x3::lexeme[word] >> '(') >> as(&build::open_call, x3::lexeme[word]) >> '(' >>
                             (nested(conditional) >> then(&build::argument)) % ',' >>
                             (')' | expected("',' or ')'")) >> then(&build::close_call);
inline constexpr auto subscript = '[' >>
                                  (as(&build::subscript, x3::lexeme[+name_part]) | expected("a channel")) >>
                                  (']' | expected("']'"));

inline constexpr auto value_def = ('(' >> nested(conditional) >> (')' | expected("an operator or ')'"))) |
                                  as(&build::number, number) | as(&build::variable, x3::lexeme['$' >> word]) |
                                  call | (as(&build::name, x3::lexeme[word % '.']) >> -subscript) |
                                  as(&build::quoted, quoted) | expected("a value");
inline constexpr auto unary_def =
    prefix(x3::lit('-') | '+', unary) |
    (as(&build::finish_value, value) >> past_blanks >> -infix(x3::lit("**"), nested(unary)));
inline constexpr auto product = unary >> *infix(x3::lit('*') | '/', unary);
inline constexpr auto terms_def = product >> *infix(x3::lit('+') | '-', product);
inline constexpr auto bit_and = terms >> *infix(x3::lit('&'), terms);
inline constexpr auto bit_or_def = bit_and >> *infix(x3::lit('|'), bit_and);
inline constexpr auto chain = bit_or >>
                              -(as(&build::open_operator, comparator) >> bit_or >>
                                then(&build::close_comparison) >> *(as(&build::open_chained, comparator) >>
                                                                    bit_or >> then(&build::close_chained)));
inline constexpr auto negation_def = prefix(keyword("not"), negation) | chain;
inline constexpr auto conjunction = negation >> *infix(keyword("and"), negation);
inline constexpr auto disjunction_def = conjunction >> *infix(keyword("or"), conjunction);
inline constexpr auto conditional_def = disjunction >>
                                        -infix(keyword("if"), disjunction >>
                                                                  (keyword("else") | expected("'else'")) >>
                                                                  nested(conditional));

BOOST_SPIRIT_DEFINE(conditional, disjunction, negation, bit_or, terms, unary, value)

inline constexpr auto whole_formula = then(&build::start) >> conditional;
inline constexpr auto end_of_formula = x3::eoi | expected("an operator or the end of the formula");

}  // namespace wavemeter::detail::grammar
