#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/discover/find_profiles.hpp>
#include <wavemeter/suite/workloads.hpp>

#include <algorithm>
#include <system_error>

namespace wavemeter::detail {

WAVEMETER_INLINE std::vector<found_workload> find_workloads(const std::filesystem::path& root,
                                                            const load_options& options) {
  std::error_code failure;
  if (!std::filesystem::is_directory(root, failure)) throw error{{.file = root.string()}, "no such folder"};
  std::vector<found_workload> found;
  for (const std::filesystem::path& path : find_profile_folders(root, options))
    found.push_back({path == root ? workload_name(path) : path.lexically_relative(root).string(), path});
  std::ranges::sort(found, {}, &found_workload::name);
  return found;
}

inline bool is_named_after_gpu(const std::filesystem::path& folder) {
  const std::string name = to_upper(folder.filename().string());
  const std::size_t digit = name.find_first_of("0123456789");
  return (digit == 2 && name.starts_with("MI")) || (digit == 3 && name.starts_with("GFX"));
}

WAVEMETER_INLINE std::string workload_name(const std::filesystem::path& path) {
  std::error_code failure;
  std::filesystem::path whole = std::filesystem::absolute(path, failure).lexically_normal();
  if (!whole.has_filename() || whole.stem() == "pmc_perf") whole = whole.parent_path();
  if (std::filesystem::is_regular_file(whole, failure)) return whole.stem().string();
  if (!is_named_after_gpu(whole)) return whole.filename().string();
  return (whole.parent_path().filename() / whole.filename()).string();
}

WAVEMETER_INLINE bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder) {
  std::error_code failure;
  const auto real = [&](const std::filesystem::path& given) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(given, failure), failure);
  };
  const std::filesystem::path way = real(path).lexically_relative(real(folder));
  return !way.empty() && *way.begin() != "..";
}

}  // namespace wavemeter::detail
