#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/expr/op.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

struct instruction {
  op code = op::none;
  int subscript = no_subscript;
  /// Where in the source text it starts, for errors.
  std::uint32_t offset = 0;
  double number = 0;
  /// A name, a variable without its `$`, or text.
  std::string name{};
  /// What `with_unit` says of the value that this completes.
  std::string_view unit{};

  [[nodiscard]] bool is_key() const { return code == op::name && name.find('.') != std::string::npos; }
};

/// A formula with its names still unresolved, operands before their operation. The parser and the typed
/// operators both produce it, and nothing that reads it needs to recurse.
struct postfix {
  std::vector<instruction> code{};
  /// Null for a typed expression.
  std::shared_ptr<const source_text> source{};
  /// The bytes of `source` that the formula takes.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  void push_number(double value, std::uint32_t offset = 0);
  /// Old spellings of launch fields become today's.
  void push_name(std::string_view name, int subscript = no_subscript, std::uint32_t offset = 0);
  void push_variable(std::string_view name, std::uint32_t offset = 0);
  /// Appends an operation on what was pushed before. `End_Timestamp - Start_Timestamp` becomes `Duration`,
  /// and a comparison with `None` becomes a test for a value.
  void push(op operation, std::uint32_t offset = 0);

  /// Where the operand whose last instruction is at `last` starts.
  [[nodiscard]] std::size_t operand_start(std::size_t last) const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] error error_at(const instruction& where, const std::string& cause) const;
};

/// `name` or `name[3]`.
std::string subscripted(std::string_view name, int subscript);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/expr/postfix.ipp>
#endif
