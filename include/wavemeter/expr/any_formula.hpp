#pragma once

#include <wavemeter/expr/postfix.hpp>

#include <utility>

namespace wavemeter {

/// A formula whose names are checked when it is evaluated, not when it is compiled. See `runtime`.
class any_formula {
 public:
  explicit any_formula(detail::postfix code) : code_{std::move(code)} {}

  friend const detail::postfix& code_of(const any_formula& formula) { return formula.code_; }

 private:
  detail::postfix code_;
};

}  // namespace wavemeter
