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

/// In a column, it stands between the statistic and the name of the kernel that the value is of.
inline constexpr std::string_view saved_kernel_mark = " of kernel \"";
/// The key of each kernel's count of dispatches.
inline constexpr std::string_view saved_kernel_key = "kernels";

/// Adds each kernel's averages, but not those of single channels.
void add_kernel_results(saved_results& values, const report& by_kernel);
std::string saved_results_text(const saved_results& values);
saved_results read_saved_results(const std::filesystem::path& path);

/// Whether the file starts as saved results of any version do.
bool holds_saved_results(const std::filesystem::path& path);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/suite/saved_results.ipp>
#endif
