#pragma once

#include <wavemeter/expr/checked_text.hpp>
#include <wavemeter/parse/formula.hpp>

#include <string_view>

namespace wavemeter {

/// A formula in text whose names are checked while compiling: `formula<gpu>{"MAX(SQ_WAVES)"}`.
/// For text that comes later, or keys of your own on a GPU, use `runtime`.
template <counter_schema Schema>
class formula {
 public:
  using schema_type = typename Schema::schema_type;

  constexpr explicit formula(detail::checked_text<Schema> literal) : text_{literal.text} {}

  [[nodiscard]] constexpr std::string_view text() const { return text_; }
  [[nodiscard]] any_formula untyped() const { return runtime(text_); }

 private:
  std::string_view text_;
};

}  // namespace wavemeter
