#pragma once

// What the rules are told of a kernel's samples.

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/catalog/annotations.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/annotations.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

namespace wavemeter::detail {

inline constexpr std::string_view hot_variable_prefix = "hot_";
/// In a remedy, it stands for the line and its hottest instruction.
inline constexpr std::string_view hot_line_placeholder = "{$hot_line}";

/// `name` is without the prefix.
inline bool is_hot_variable(std::string_view name) {
  return name == "samples" || name == "share" || name == "lanes" || name == "issued" ||
         std::ranges::count(stall_reason_names, name) != 0;
}

/// The source line that has the most samples in each kernel.
class hottest_lines {
 public:
  /// `dispatches` is null for a summary.
  explicit hottest_lines(const selection* dispatches) {
    if (dispatches == nullptr) return;
    for (sampled_code& line : hot_spots(*dispatches, sample_detail::source_line))
      lines_.try_emplace(line.kernel, std::move(line));
  }

  /// Reasons and "issued" are in percent of the line's samples.
  [[nodiscard]] result variable(kernel_id kernel, std::string_view name) const {
    const auto found = lines_.find(kernel);
    if (found == lines_.end()) return {};
    const sampled_code& line = found->second;
    const auto samples = static_cast<double>(line.samples);
    if (name == "samples") return result{samples};
    if (name == "share") return result{line.share};
    if (name == "lanes") return line.active_lanes;
    if (!line.issued) return {};
    std::size_t count = name == "issued" ? *line.issued : 0;
    for (const auto& [reason, stalled] : line.stall_reasons) count += reason == name ? stalled : 0;
    return result{100 * static_cast<double>(count) / samples};
  }

  void name_in(kernel_advice& kernel) const {
    const auto found = lines_.find(kernel.id);
    if (found == lines_.end()) return;
    const sampled_code& line = found->second;
    const std::string place =
        line.source_line.empty() ? line.instruction : concat(line.source_line, " (", line.instruction, ')');
    for (finding& each : kernel.findings) each.remedy = replace_all(each.remedy, hot_line_placeholder, place);
    if (kernel.bound) kernel.bound->remedy = replace_all(kernel.bound->remedy, hot_line_placeholder, place);
  }

 private:
  std::map<kernel_id, sampled_code> lines_;
};

}  // namespace wavemeter::detail
