#pragma once

// The formulas of configs/variables.txt and configs/system.txt. They are parsed when the headers are
// generated, so that a recorder can use them without the parser.

#include <wavemeter/core/units.hpp>
#include <wavemeter/expr/postfix.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace wavemeter::detail {

struct embedded_step {
  op code;
  double number;
  std::string_view name;
};

inline postfix to_postfix(std::span<const embedded_step> steps) {
  postfix formula;
  formula.code.reserve(steps.size());
  for (const embedded_step& each : steps)
    formula.code.push_back({.code = each.code, .number = each.number, .name = std::string{each.name}});
  return formula;
}

struct builtin_variable {
  std::string_view name;
  /// Set for `$denom`, which has a definition for each normalisation.
  std::optional<normalization> per;
  /// It replaces an earlier definition in AMD's panel files.
  bool in_panel_files;
  std::span<const embedded_step> steps;
  std::string_view unit{};
};

/// What a field of the system is when nothing states it.
struct system_default {
  std::string_view field;
  std::string_view arch_prefix;
  std::span<const embedded_step> steps;
};

}  // namespace wavemeter::detail
