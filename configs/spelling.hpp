#pragma once

// Spells a formula as a typed expression, for a template whose arch is `Gpu` and whose argument is `channel`.

#include <wavemeter/core/text.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

class typed_spelling {
 public:
  /// `is_per_channel` tells it of a key.
  static std::string of(const postfix& formula, const auto& is_per_channel) {
    std::vector<part> stack;
    for (const instruction& at : formula.code) {
      const auto first = stack.end() - operand_count(at.code);
      const std::vector<part> operands{first, stack.end()};
      stack.erase(first, stack.end());
      if (at.code == op::text || at.code == op::concat || at.name == "channel")
        throw formula.error_at(at, "this has no typed form");
      stack.push_back(operands.empty() ? leaf(at, at.is_key() && is_per_channel(at.name))
                                       : applied(at.code, operands));
    }
    return as_expression(stack.back()).text;
  }

 private:
  enum level { other_infix, terms, product, primary };

  struct part {
    std::string text;
    level binds = primary;
    bool is_number = false;
  };

  /// C++ would work on two plain numbers itself.
  static part as_expression(const part& value) {
    return value.is_number ? part{concat("as_node(", value.text, ')')} : value;
  }

  static std::string bound(const part& value, int least) {
    return value.binds >= least ? value.text : concat('(', value.text, ')');
  }

  static part leaf(const instruction& at, bool is_channel_key) {
    if (at.code == op::number) return {concat(at.number), primary, true};
    if (at.code == op::none) return {"none"};
    if (at.code == op::variable) {
      if (const spec_field* field = find_spec_field(at.name)) return {concat("spec::", field->name)};
      return {at.name == "denom" ? "spec::denom" : concat("variable_tag<Gpu, \"$", at.name, "\">{}")};
    }
    const std::string tag =
        at.is_key() ? concat("key_tag<Gpu, \"", at.name, "\">{}") : concat("Gpu::", at.name);
    if (at.subscript >= 0) return {concat("instance_of(", tag, ", ", at.subscript, ')')};
    if (at.subscript == all_channels) return {concat("instance_of(", tag, ", all_channels)")};
    return {at.subscript == each_channel || is_channel_key ? concat("instance_of(", tag, ", channel)") : tag};
  }

  static part applied(op code, std::vector<part> operands) {
    const std::map<op, std::pair<std::string_view, level>> signs{{op::add, {"+", terms}},
                                                                 {op::subtract, {"-", terms}},
                                                                 {op::multiply, {"*", product}},
                                                                 {op::divide, {"/", product}},
                                                                 {op::less, {"<", other_infix}},
                                                                 {op::less_equal, {"<=", other_infix}},
                                                                 {op::greater, {">", other_infix}},
                                                                 {op::greater_equal, {">=", other_infix}},
                                                                 {op::equal, {"==", other_infix}},
                                                                 {op::not_equal, {"!=", other_infix}},
                                                                 {op::logical_and, {"&&", other_infix}},
                                                                 {op::logical_or, {"||", other_infix}},
                                                                 {op::is_present, {"!=", other_infix}},
                                                                 {op::is_absent, {"==", other_infix}}};
    const std::map<op, std::string_view> names{{op::negate, "negate"},
                                               {op::logical_not, "logical_not"},
                                               {op::to_int, "to_int"},
                                               {op::power, "power"},
                                               {op::modulo, "modulo"},
                                               {op::smaller, "smaller"},
                                               {op::larger, "larger"},
                                               {op::round, "round"},
                                               {op::noise_clamp, "noise_clamp"},
                                               {op::select, "select"},
                                               {op::avg, "avg"},
                                               {op::min, "min"},
                                               {op::max, "max"},
                                               {op::sum, "sum"},
                                               {op::count, "count"},
                                               {op::std_dev, "std_dev"},
                                               {op::pooled, "pooled"},
                                               {op::quantile, "quantile"}};
    if (const auto sign = signs.find(code); sign != signs.end()) {
      const auto [symbol, binds] = sign->second;
      if (operands.size() == 1) operands.push_back({"none"});
      const part left = operands[1].is_number ? as_expression(operands[0]) : operands[0];
      return {concat(bound(left, binds == other_infix ? terms : binds), ' ', symbol, ' ',
                     bound(operands[1], binds + 1)),
              binds};
    }
    std::vector<std::string> arguments;
    arguments.reserve(operands.size());
    for (const part& operand : operands) arguments.push_back(operand.text);
    return {concat("make<op::", names.at(code), ">(", join(arguments, ", "), ')')};
  }
};

}  // namespace wavemeter::detail
