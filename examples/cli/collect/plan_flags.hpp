#pragma once

// What `plan` and `profile` share: the flags that ask for a plan, and what is said and written of it.

#include <profile_flags.hpp>

#include <wavemeter/catalog/plan.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cli {

struct plan_flags {
  std::string arch;
  std::string gpu;
  std::string rocm;
  std::vector<std::string> blocks;
  std::optional<unsigned> channels;
  metric_flags metrics;

  /// `unless_given` ends the help of --arch, and `default_rocm` that of --rocm.
  flag_group flags(std::string_view unless_given, std::string_view default_rocm);
  /// Fills the arch and the channels from --gpu, and refuses an unknown arch.
  void settle();

  /// Tells the number of passes, and what they cannot give. A plan without a pass is a usage error.
  [[nodiscard]] wavemeter::pass_plan plan() const;

  /// The values of -b that are for `analyze`.
  [[nodiscard]] std::vector<std::string> panels() const;
  [[nodiscard]] bool wants_panels() const { return blocks.empty() || !panels().empty(); }
  [[nodiscard]] bool wants_advice() const { return blocks.empty() || panels().size() < blocks.size(); }
  /// The commands that show what was asked for, from the profile in `folder`.
  [[nodiscard]] std::vector<std::string> follow_ups(const std::string& folder) const;
};

/// The variable that names a folder of definitions, which then replace ROCm's own.
inline constexpr std::string_view definitions_variable = "ROCPROFILER_METRICS_PATH";

/// Makes the folder, and writes the text under each name that a release looks for.
void write_definitions_folder(const std::filesystem::path& folder, std::string_view definitions);

/// Makes it, and those above it.
void make_folder(const std::filesystem::path& folder);

}  // namespace cli
