#pragma once

#include <wavemeter/catalog/pass_plan.hpp>
#include <wavemeter/core/config.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <string>
#include <string_view>

namespace wavemeter {

/// The release of ROCm whose rules a version follows.
struct rocm_release {
  /// Such as "6.4".
  std::string name{};
  /// The version is newer than any that this library knows, and is taken as the newest.
  bool is_assumed = false;
  /// Its rocprofv3 has `pmc_groups`, which takes turns among passes in one run.
  bool rotates_groups = false;
};

/// Takes "6.4", "6.4.1", "7" or "rocm-6.3.0", and nothing for the default. Other text, and a version too old
/// to plan for, is a usage error.
rocm_release rocm_release_of(std::string_view version);

/// The fewest passes that collect what the metrics need, and that the release can count. A metric's counters
/// share a pass where that adds none.
pass_plan plan_passes(const schema_info& schema, const plan_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/passes/plan.ipp>
#endif
