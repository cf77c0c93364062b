#pragma once

// What every format is turned into before the join.

#include <wavemeter/core/result.hpp>
#include <wavemeter/data/column_source.hpp>
#include <wavemeter/data/table.hpp>
#include <wavemeter/read/packed/launch_table.hpp>
#include <wavemeter/read/packed/timing_list.hpp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

struct process_ranges;

/// The other launch fields, which the join does not need.
inline constexpr std::array<std::string_view, 5> resource_names{"LDS_Per_Workgroup", "Scratch_Per_Workitem",
                                                                "Arch_VGPR", "Accum_VGPR", "SGPR"};
using launch_resources = std::array<double, resource_names.size()>;

/// One run of one process. Either part may be empty.
struct process_name {
  std::string pid{};
  std::string guid{};
};

/// A GPU of agent_info.
struct gpu_agent {
  /// The logical one.
  std::uint32_t id = 0;
  std::shared_ptr<const system_info> system{};
  std::optional<std::uint32_t> node_id{};
  /// Set in a file that is merged from several processes, each of which lists its GPUs.
  std::string guid{};
};

/// The dispatches of one process in one file. A wide file's processes are parted just before the join.
struct pass_data {
  std::filesystem::path path{};
  /// Set when the file holds several processes.
  std::string process{};
  /// Empty when the file does not name them.
  std::vector<process_name> processes{};
  /// A row each, in the order of the file.
  launch_table launches{};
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
  timing_list timings{};
  /// Some dispatch has more than one of those.
  bool has_several_timings = false;
  std::shared_ptr<const system_info> system{};
  /// The GPUs among which `system` is yet to be chosen.
  std::vector<gpu_agent> agents{};
  bool has_ids = true;
  bool has_gpu = true;
  /// "GPU 1" and not "Agent 3".
  bool numbers_gpus_by_type = false;
  /// Every counter has a second value for some dispatch.
  bool repeats_counters = false;
  /// A long file of one run, in which some dispatch has no row for some counter.
  bool lacks_rows = false;
  /// Where a long file has a row without a value: the launch and the column.
  std::vector<std::pair<row_index, column_id>> blank_cells{};
  bool is_timed_by_trace = false;
  /// The column of LDS sizes, if they are known to include dynamic LDS.
  std::optional<column_id> total_lds_column{};
  /// Such sizes from a kernel trace, one per launch; or empty.
  std::vector<double> traced_lds{};
  /// Those of its run, if it has any. The ranges may be of other processes too.
  std::shared_ptr<const sample_set> samples{};
  std::shared_ptr<const std::vector<process_ranges>> ranges{};

  [[nodiscard]] bool has_counters() const { return counter_set != 0; }
  /// Blank if the file names none.
  [[nodiscard]] process_name first_process() const {
    return processes.empty() ? process_name{} : processes.front();
  }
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
  /// For the passes of the same run, which other files may hold.
  std::shared_ptr<const sample_set> samples{};
  std::shared_ptr<const std::vector<process_ranges>> ranges{};
};

inline std::string uncounted_warning(std::string_view file, std::size_t uncounted, std::size_t traced) {
  return concat(file, ": the profile leaves out ", uncounted, " of ",
                counted(traced, "dispatch", "dispatches"),
                " traced, for lack of counters; a launch range or a kernel filter does that");
}

}  // namespace wavemeter::detail
