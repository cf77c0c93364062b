#pragma once

// Short forms of names and numbers, for where there is little room.

#include <wavemeter/catalog/report.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

inline constexpr unsigned full_kernel_name = 5;

/// Level 1 is the bare name, and each further level keeps one more depth of brackets; 5 is all of it.
std::string shortened_kernel_name(std::string_view whole, unsigned level);

/// Terminal-safe and at most `width` columns. All lose their result and parameters if need be, then their
/// template arguments if they stay distinct; otherwise the long ones are cut.
std::vector<std::string> fitting_kernel_names(std::span<const std::string_view> names, std::size_t width);

inline std::string fitting_kernel_name(std::string_view name, std::size_t width) {
  return fitting_kernel_names({&name, 1}, width).front();
}

/// Three significant digits: "0.25", "64", "1.05M".
std::string compact_number(double value);

/// "MI210 (gfx90a), 12 dispatches of 3 kernels".
std::string run_summary(const report& found);

/// "0" for a group of dispatch 0, "#0" for kernel 0.
std::string group_label(const report_group& group);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/labels.ipp>
#endif
