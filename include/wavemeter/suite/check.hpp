#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/read/load.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter {

class catalog;

/// How `check_workloads` runs.
struct check_options {
  /// The folder of saved results, one file per workload.
  std::filesystem::path saved{};
  /// What to skip and what to tolerate; optional.
  std::filesystem::path suite_file{};
  /// Names of workloads, in which `*` is any text; none means all.
  std::vector<std::string> only{};
  /// Saves the results instead of comparing them, and removes those whose workload is gone.
  bool update = false;
  /// Leaves out the workloads that passed when they were last checked.
  bool rerun_failed = false;
  /// Where that is remembered; by default `.last-run` in `saved`.
  std::filesystem::path state_file{};
  load_options reading{};
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  /// Each worker takes a workload at a time.
  execution run{};
  /// Also saves each kernel's averages, so that pooling cannot hide a change in one. Results that were saved
  /// so are always compared so.
  bool by_kernel = false;
};

/// How the check of a workload ended.
enum class check_outcome {
  passed,
  updated,    ///< Its saved results were written or removed.
  skipped,    ///< The suite file says so.
  different,  ///< A value is not what was saved.
  broken,     ///< It, or its saved results, could not be read.
};

/// A value that is not what was saved. A side is a number, `n/a`, quoted text, or empty if it has no such
/// cell.
struct check_difference {
  std::string key{};
  std::string column{};
  std::string saved{};
  std::string now{};
  /// The kernel that it is of, if it is not of the whole workload.
  std::optional<std::string> kernel{};
};

/// What became of one workload.
struct workload_check {
  /// Its path from the root, such as "app/MI200".
  std::string name{};
  check_outcome outcome = check_outcome::passed;
  /// Why it is broken, or that its results were removed.
  std::string reason{};
  std::vector<check_difference> differences{};
  double seconds = 0;

  [[nodiscard]] bool failed() const {
    return outcome == check_outcome::different || outcome == check_outcome::broken;
  }
};

/// What `check_workloads` found.
struct check_report {
  /// By name.
  std::vector<workload_check> workloads{};
  /// How many more `rerun_failed` left out.
  std::size_t passed_before = 0;
  std::vector<std::string> warnings{};

  [[nodiscard]] bool failed() const {
    return std::any_of(workloads.begin(), workloads.end(),
                       [](const workload_check& one) { return one.failed(); });
  }
};

/// Analyzes every workload under `root` and compares it with its saved results. A broken workload is one
/// failure; what throws is a fault in the options or the suite file, or a root without workloads.
check_report check_workloads(const std::filesystem::path& root, const check_options& options);

/// The folders of the workloads that `check_workloads` takes up and does not skip, each after its name.
std::vector<std::pair<std::string, std::filesystem::path>> workloads_to_check(
    const std::filesystem::path& root, const check_options& options);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/suite/check.ipp>
#endif
