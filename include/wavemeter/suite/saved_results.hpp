#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/core/config.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace wavemeter::detail {

inline constexpr unsigned saved_results_version = 1;
inline constexpr std::string_view saved_results_extension = ".results";

/// From a key and a column to a number, `n/a` or quoted text, all as the file spells them. They are kept
/// sorted, so that a file changes only where a value does.
using saved_results = std::map<std::pair<std::string, std::string>, std::string>;

saved_results results_to_save(const report& results);
std::string saved_results_text(const saved_results& values);
saved_results read_saved_results(const std::filesystem::path& path);

/// Whether the file starts as saved results of any version do.
bool holds_saved_results(const std::filesystem::path& path);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/suite/saved_results.ipp>
#endif
