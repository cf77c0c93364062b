#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/suite/workloads.hpp>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace wavemeter::detail {

inline bool is_profile_file_name(std::string_view name) {
  if (name.ends_with("_results.db")) return true;
  if (name.ends_with(".gz")) name.remove_suffix(3);
  return name == "sysinfo.csv" || name.ends_with("counter_collection.csv") ||
         name.ends_with("kernel_trace.csv") ||
         (name.find("pmc_perf") != std::string_view::npos && name.ends_with(".csv"));
}

inline bool is_pass_folder_name(std::string_view name) {
  return (name.starts_with("pmc_") || name.starts_with("pass_")) &&
         parse_count(name.substr(name.find('_') + 1));
}

/// rocprof's files can have any name.
inline bool has_dispatch_header(const std::filesystem::path& file) {
  if (file.extension() != ".csv") return false;
  std::string start(4096, '\0');
  std::ifstream{file, std::ios::binary}.read(start.data(), static_cast<std::streamsize>(start.size()));
  std::erase(start, '\0');  // UTF-16
  const auto has = [&](std::string_view column) { return start.find(column) < start.find('\n'); };
  return (has("KernelName") && has("Index")) || (has("Kernel_Name") && has("Dispatch_I"));
}

class workload_finder {
 public:
  std::vector<found_workload> found;

  void search(const std::filesystem::path& folder, const std::string& name) {
    std::error_code failure;
    const std::filesystem::path real = std::filesystem::canonical(folder, failure);
    // A link may lead back up the tree.
    if (std::find(above_.begin(), above_.end(), real) != above_.end()) return;

    const contents inside = list(folder);
    const std::size_t found_before = found.size();
    above_.push_back(real);
    for (const std::filesystem::path& child : inside.folders) {
      if (!inside.is_profile) search(child, concat(name, name.empty() ? "" : "/", child.filename().string()));
    }
    above_.pop_back();
    if (inside.is_profile || (found.size() == found_before &&
                              std::any_of(inside.files.begin(), inside.files.end(), has_dispatch_header))) {
      found.push_back({name.empty() ? workload_name(folder) : name, folder});
    }
  }

 private:
  struct contents {
    std::vector<std::filesystem::path> folders{};
    std::vector<std::filesystem::path> files{};
    bool is_profile = false;
  };

  static contents list(const std::filesystem::path& folder) {
    contents inside;
    std::error_code failure;
    for (const auto& entry : std::filesystem::directory_iterator{folder, failure}) {
      const std::string name = entry.path().filename().string();
      if (name.starts_with('.')) continue;
      std::error_code ignored;
      const bool is_folder = entry.is_directory(ignored);
      if (is_folder) inside.folders.push_back(entry.path());
      if (entry.is_regular_file(ignored)) inside.files.push_back(entry.path());
      inside.is_profile |= is_folder ? is_pass_folder_name(name) : is_profile_file_name(name);
    }
    // A folder that cannot be read may hold profiles: it must fail, not vanish.
    if (failure) inside.is_profile = true;
    return inside;
  }

  std::vector<std::filesystem::path> above_;
};

WAVEMETER_INLINE std::vector<found_workload> find_workloads(const std::filesystem::path& root) {
  std::error_code failure;
  if (!std::filesystem::is_directory(root, failure)) throw error{{.file = root.string()}, "no such folder"};
  workload_finder finder;
  finder.search(root, {});
  std::sort(finder.found.begin(), finder.found.end(),
            [](const auto& a, const auto& b) { return a.name < b.name; });
  return std::move(finder.found);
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
