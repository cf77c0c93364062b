#pragma once

#include <wavemeter/arch/generated/formulas.hpp>
#include <wavemeter/expr/embedded.hpp>

#include <string_view>

namespace wavemeter::detail {

/// The definition of `$name`; null for a field of the system, and for a name that means nothing.
constexpr const builtin_variable* find_builtin_variable(std::string_view name, normalization per,
                                                        bool in_panel_file = false) {
  const builtin_variable* found = nullptr;
  for (const builtin_variable& each : builtin_variables) {
    if (each.name == name && each.per.value_or(per) == per && (in_panel_file || !each.in_panel_files))
      found = &each;
  }
  return found;
}

}  // namespace wavemeter::detail
