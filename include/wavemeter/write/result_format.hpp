#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/result.hpp>

/// Takes a number's format, and prints "50.0 %", with any note after it, or "n/a" and the reason.
template <>
struct fmt::formatter<wavemeter::result> : fmt::formatter<double> {
  auto format(const wavemeter::result& found, auto& context) const {
    if (!found) return fmt::format_to(context.out(), "n/a ({})", found.why());
    auto out = fmt::formatter<double>::format(*found, context);
    if (!found.unit().empty()) out = fmt::format_to(out, " {}", found.unit());
    return found.note().empty() ? out : fmt::format_to(out, " ({})", found.note());
  }
};
