#pragma once

#include <wavemeter/parse/formula.hpp>
#include <wavemeter/parse/grammar.hpp>

namespace wavemeter {
namespace detail {

inline postfix run_grammar(const std::shared_ptr<const source_text>& source, std::size_t offset,
                           bool to_the_end) {
  namespace x3 = grammar::x3;
  formula_builder builder{source, offset};
  const char* first = source->text.data() + offset;
  const char* const last = source->text.data() + source->text.size();
  const auto parse = [&](const auto& rule) {
    x3::phrase_parse(first, last, x3::with<grammar::builder_tag>(std::ref(builder))[rule], grammar::skipped);
  };
  parse(grammar::whole_formula);
  if (to_the_end) parse(grammar::end_of_formula);
  return builder.take();
}

WAVEMETER_INLINE postfix parse_formula(const std::shared_ptr<const source_text>& source) {
  return run_grammar(source, 0, true);
}

WAVEMETER_INLINE postfix parse_leading_formula(const std::shared_ptr<const source_text>& source,
                                               std::size_t offset) {
  return run_grammar(source, offset, false);
}

}  // namespace detail

WAVEMETER_INLINE any_formula runtime(std::string_view text) {
  using detail::source_text;
  return any_formula{
      detail::parse_formula(std::make_shared<const source_text>(source_text{.text = std::string{text}}))};
}

}  // namespace wavemeter
