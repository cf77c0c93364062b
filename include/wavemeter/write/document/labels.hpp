#pragma once

// Short forms of names and numbers, for where there is little room.

#include <wavemeter/catalog/report.hpp>

#include <span>
#include <string>
#include <string_view>
#include <utility>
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

/// "Baseline" for run 0, then "Run 2".
std::string run_label(std::size_t run);

/// "0" for a group of dispatch 0, "#0" for kernel 0, "#0 4096/256" for its grid and workgroup of those sizes.
std::string group_label(const report_group& group);
/// The same for each group, but "@0" for the first of some operators, whose paths would not fit over a
/// column.
std::vector<std::string> short_group_labels(const report& found);

/// "Note on a, b: text", a line per distinct note. Each pair is a name and its note, which may be empty.
std::vector<std::string> note_lines(std::span<const std::pair<std::string_view, std::string_view>> notes);

/// How many launches some values of multiplexed counters rest on.
class launch_span {
 public:
  void add(const result& value);
  /// "Multiplexed values rest on 8 to 9 launches each.", if any was multiplexed.
  void append_to(std::vector<std::string>& lines) const;

 private:
  std::size_t least_ = 0;
  std::size_t most_ = 0;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/document/labels.ipp>
#endif
