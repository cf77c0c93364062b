#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <algorithm>

namespace wavemeter::detail {

WAVEMETER_INLINE void postfix::push_number(double value, std::uint32_t offset) {
  code.push_back({.code = op::number, .offset = offset, .number = value});
}

WAVEMETER_INLINE void postfix::push_name(std::string_view name, int subscript, std::uint32_t offset) {
  const std::string_view field = launch_field_name(name);
  code.push_back({.code = op::name,
                  .subscript = subscript,
                  .offset = offset,
                  .name = std::string{field.empty() ? name : field}});
}

WAVEMETER_INLINE void postfix::push_variable(std::string_view name, std::uint32_t offset) {
  code.push_back({.code = op::variable, .offset = offset, .name = std::string{name}});
}

WAVEMETER_INLINE void postfix::push(op operation, std::uint32_t offset) {
  const auto names = [&](std::size_t from_end, std::string_view name) {
    const instruction& at = code[code.size() - from_end];
    return at.code == op::name && at.name == name;
  };
  if (operation == op::subtract && names(1, "Start_Timestamp") && names(2, "End_Timestamp")) {
    // Timestamps can exceed 2^53, so only the reader can subtract them exactly.
    code.pop_back();
    code.back().name = "Duration";
    return;
  }
  if (operation == op::equal || operation == op::not_equal) {
    const std::size_t last = code.size() - 1;
    const std::size_t none_at = code[last].code == op::none ? last : operand_start(last) - 1;
    if (code[none_at].code == op::none) {
      code.erase(code.begin() + static_cast<std::ptrdiff_t>(none_at));
      operation = operation == op::equal ? op::is_absent : op::is_present;
    }
  }
  code.push_back({.code = operation, .offset = offset});
}

WAVEMETER_INLINE std::size_t postfix::operand_start(std::size_t last) const {
  for (std::size_t wanted = operand_count(code[last].code); wanted > 0; --wanted) {
    wanted += operand_count(code[--last].code);
  }
  return last;
}

WAVEMETER_INLINE std::string_view postfix::text() const {
  return source ? std::string_view{source->text}.substr(begin, end - begin) : std::string_view{};
}

WAVEMETER_INLINE error postfix::error_at(const instruction& where, const std::string& cause) const {
  return source ? source->error_at(where.offset, cause) : error{cause};
}

WAVEMETER_INLINE std::string subscripted(std::string_view name, int subscript) {
  if (subscript == no_subscript) return std::string{name};
  if (subscript < 0) return concat(name, subscript == each_channel ? "[channel]" : "[all]");
  return concat(name, '[', subscript, ']');
}

}  // namespace wavemeter::detail
