#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/core/error.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

inline constexpr unsigned suite_file_version = 1;

/// How far a value may be from the saved one. Either bound is enough.
struct tolerance {
  double absolute = 0;
  /// By default, room for a formula whose terms were reordered.
  double relative = 1e-12;

  [[nodiscard]] bool allows(double saved, double now) const;
};

/// A `skip` or `tolerance` line. An empty pattern stands for everything.
struct suite_rule {
  std::string workload{};
  std::string metric{};
  std::optional<double> absolute{};
  std::optional<double> relative{};
  source_position where{};
};

/// The content of a suite file.
struct suite_rules {
  /// What to save and compare, as `analyze_options::blocks`.
  std::vector<std::string> blocks{};
  bool by_kernel = false;
  std::vector<suite_rule> skips{};
  /// From the most general to the most specific.
  std::vector<suite_rule> tolerances{};

  [[nodiscard]] bool skips_workload(std::string_view workload) const;
  [[nodiscard]] tolerance tolerance_for(std::string_view workload, std::string_view key) const;
};

suite_rules read_suite_file(const std::filesystem::path& path);

/// Whether `pattern`, in which `*` is any text, matches the name or a leading part of it: `app` covers
/// `app/MI200`.
bool covers_workload(std::string_view pattern, std::string_view name);
/// The same for keys: `l2` covers `l2.hit_rate`, and `channel.reads` covers `channel.reads[3]`.
bool covers_key(std::string_view pattern, std::string_view key);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/suite/suite_file.ipp>
#endif
