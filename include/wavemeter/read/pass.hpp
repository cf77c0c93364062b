#pragma once

// What every format is turned into before the join.

#include <wavemeter/core/result.hpp>
#include <wavemeter/data/table.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// A dispatch, as one pass saw it.
struct launch {
  std::uint64_t id = 0;
  std::uint32_t kernel = 0;  ///< An index into the pass's `kernel_names`.
  std::uint32_t gpu = 0;
  double grid = missing_value;
  double workgroup = missing_value;
  double start = missing_value;
  double end = missing_value;
  double duration = missing_value;
};

/// The other launch fields, which the join does not need.
inline constexpr std::array<std::string_view, 5> resource_names{"LDS_Per_Workgroup", "Scratch_Per_Workitem",
                                                                "Arch_VGPR", "Accum_VGPR", "SGPR"};
using launch_resources = std::array<double, resource_names.size()>;

/// A duration that `rows` rows of a long file give to one dispatch.
struct timing {
  row_index dispatch = 0;
  std::uint32_t rows = 0;
  double duration = missing_value;
};

/// The dispatches of one process in one file.
struct pass_data {
  std::filesystem::path path{};
  /// Set when the file holds several processes.
  std::string process{};
  /// A row each, in the order of the file.
  std::vector<launch> launches{};
  std::shared_ptr<const std::vector<std::string>> kernel_names{};
  /// Those of `source`, with passes counted from 0 in this file. A column without a name is not offered.
  std::vector<column_info> columns{};
  std::shared_ptr<const column_source> source{};
  /// Equal for files with the same counters, and 0 for one without any.
  std::size_t counter_set = 0;
  bool has_grid = false;
  bool has_workgroup = false;
  bool has_times = false;
  /// Long files only.
  std::vector<timing> timings{};
  std::shared_ptr<const system_info> system{};
};

/// A GPU of agent_info.
struct gpu_agent {
  std::uint32_t id = 0;
  std::shared_ptr<const system_info> system{};
};

/// What one file holds.
struct file_content {
  std::vector<pass_data> passes{};
  std::shared_ptr<const system_info> system{};
  std::vector<gpu_agent> agents{};
  std::vector<measured_ceilings> ceilings{};
  std::vector<std::string> warnings{};
  /// Why nothing was taken from it, if so.
  std::string refusal{};
};

/// The time between two integer timestamps, which a double would round; missing unless it is positive.
constexpr double time_between(std::uint64_t start, std::uint64_t end) {
  return end > start ? static_cast<double>(end - start) : missing_value;
}

}  // namespace wavemeter::detail
