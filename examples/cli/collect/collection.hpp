#pragma once

// Turns a plan into runs of rocprofv3, and carries them out.

#include "child.hpp"

#include <wavemeter/catalog/pass_plan.hpp>
#include <wavemeter/read/load_options.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace cli {

class profile_folder;

struct collection {
  wavemeter::pass_plan plan{};
  /// The text for ROCPROFILER_METRICS_PATH.
  std::string definitions{};
  std::string rocprofv3{};
  /// rocprofv3's flags that pick kernels and launches.
  std::vector<std::string> filters{};
  /// The user's program and its arguments.
  std::vector<std::string> program{};
  /// All the passes take turns in the first and only run.
  bool one_run = false;
  std::filesystem::path folder{};
  wavemeter::load_options loading{};

  [[nodiscard]] std::size_t runs() const { return one_run ? 1 : plan.passes.size(); }
  /// Runs count from 1.
  [[nodiscard]] child_command command_for(std::size_t run, const std::filesystem::path& output) const;

  /// Does the runs that the folder lacks. If one fails, the error says how to go on. So does a signal, which
  /// then ends our program.
  void collect(bool resume) const;

 private:
  [[nodiscard]] std::string request() const;
  void collect_into(const profile_folder& target) const;
  void check_output(std::size_t run, const std::filesystem::path& output) const;
};

}  // namespace cli
