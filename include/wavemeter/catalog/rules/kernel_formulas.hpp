#pragma once

#include <wavemeter/core/immortal.hpp>
#include <wavemeter/eval/run/reasons.hpp>
#include <wavemeter/eval/summary/withheld.hpp>
#include <wavemeter/eval/summary/words.hpp>
#include <wavemeter/expr/arithmetic.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// Gives the `$variables` that are known only after a kernel's dispatches have been read.
using kernel_variables = std::function<result(std::string_view name)>;

/// The arithmetic of figures and rules. It runs after the engine, on one kernel's outputs, since measured
/// ceilings and the slowest launch are no part of a program: summaries with and without them have to merge.
class kernel_formulas {
 public:
  struct step {
    /// `op::name` is the engine's output at the first operand. Other operands are earlier steps.
    op code = op::none;
    std::array<std::size_t, 3> operands{};
    double number = 0;
    std::string variable{};
  };

  std::vector<step> steps;

  /// The values of the first `count` steps.
  [[nodiscard]] std::vector<result> evaluate(std::span<const result> outputs,
                                             const kernel_variables& variables, std::size_t count) const {
    std::vector<result> values;
    values.reserve(count);
    for (const step& at : std::span{steps}.first(count)) {
      switch (at.code) {
        case op::number: values.emplace_back(at.number); break;
        case op::none: values.emplace_back(); break;
        case op::name: values.push_back(outputs[at.operands[0]]); break;
        case op::variable: values.push_back(variables(at.variable)); break;
        default: values.push_back(applied(at, values));
      }
    }
    return values;
  }

  void write(word_writer& out) const {
    out.list(steps, [&](const step& at) {
      out.choice(at.code);
      if (at.code == op::number) out.real(at.number);
      if (at.code == op::variable) out.text(at.variable);
      for (unsigned i = 0; i < stored_operands(at.code); ++i) out.word(at.operands.at(i));
    });
  }

  /// `outputs` is how many the program has.
  void read(word_reader& in, std::size_t outputs) {
    std::size_t earlier = 0;
    steps = in.list([&] {
      step at{in.choice_up_to(op::select)};
      if (at.code == op::number) at.number = in.real();
      if (at.code == op::variable) at.variable = in.text();
      word_reader::require(std::isfinite(at.number) && at.code != op::text);
      for (unsigned i = 0; i < stored_operands(at.code); ++i)
        at.operands.at(i) = in.index_below(at.code == op::name ? outputs : earlier);
      ++earlier;
      return at;
    });
  }

 private:
  static unsigned stored_operands(op code) { return code == op::name ? 1 : operand_count(code); }

  static result applied(const step& at, std::span<const result> values) {
    static const auto& by_zero =
        immortal(result{missing_value, make_remark(missing_cause::zero_divisor, reasons::zero_divisor)});
    const result& a = values[at.operands[0]];
    const result& b = operand_count(at.code) > 1 ? values[at.operands[1]] : a;
    if (at.code == op::select) return b ? values[at.operands[*b != 0 ? 0 : 2]] : b;
    if (!a && (!is_presence_test(at.code) || is_withheld(a))) return a;
    if (!b && !is_presence_test(at.code)) return b;
    const double value = detail::apply(at.code, *a, *b);
    return std::isfinite(value) ? result{value} : by_zero;
  }
};

}  // namespace wavemeter::detail
