#pragma once

#include <wavemeter/core/files.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/read/csv/csv_row.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace wavemeter::detail {

/// The value of a key at the top level of a YAML file, without quotes and a comment; empty if there is none.
inline std::string_view top_level_value(std::string_view text, std::string_view key) {
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos || !equal_ignoring_case(trim(line.substr(0, colon)), key)) continue;
    std::string_view value = trim(line.substr(colon + 1, line.find('#') - colon - 1));
    if (value.size() > 1 && (value.front() == '"' || value.front() == '\''))
      value = value.substr(1, value.size() - 2);
    return value;
  }
  return {};
}

/// What rocprof-compute noted in the folder about multiplexing; empty if it did not multiplex.
inline std::optional<like_launches> multiplexing_policy(const std::filesystem::path& folder,
                                                        std::vector<std::string>& warnings) {
  const std::filesystem::path file = folder / "profiling_config.yaml";
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
  std::string text;
  try {
    text = read_text_file(file, mebibyte);
  } catch (const error& fault) {
    warnings.push_back(fmt::format("{}; it would tell whether counters are multiplexed", fault.what()));
  }
  const std::string_view policy = top_level_value(text, "iteration_multiplexing");
  const auto is = [&](std::string_view word) { return equal_ignoring_case(policy, word); };
  if (policy.empty() || is("null") || is("~") || is("none") || is("false")) return std::nullopt;
  if (is("kernel")) return like_launches::same_kernel;
  if (!is("kernel_launch_params")) {
    warnings.push_back(
        fmt::format("{}: iteration_multiplexing {} is unknown, and taken as kernel_launch_params",
                    file.string(), shown_field(policy)));
  }
  return like_launches::same_shape;
}

}  // namespace wavemeter::detail
