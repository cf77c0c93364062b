#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/data/table.hpp>
#include <wavemeter/read/machine/repairs.hpp>
#include <wavemeter/read/system.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

// Release 1.0.0 stored some profiles wrongly. What the user corrected at the import cannot be told from what
// the profile said, so such a workload stays as it is, with a warning.

inline constexpr std::string_view first_release_importer = "wavemeter 1.0.0";

inline void doubt_stored_peak(table_parts& parts) {
  system_info today = parts.system;
  std::vector<std::string> notes;
  complete_system(today, {}, notes);
  const result stored = hbm_bandwidth(parts.system);
  const result right = hbm_bandwidth(today);
  if (stored && (!right || *right != *stored)) {
    parts.warnings.push_back(fmt::format(
        "release 1.0.0 stored an HBM peak of {:.1f} GB/s, which is used. Unless you set it, import the "
        "profile again, which would say: {}",
        *stored, join(notes, "; ")));
    return;
  }
  const gpu_model* model = model_of_chip(today);
  if (model != nullptr && today.hbm_bw == model->hbm_bw) warn_of_partition(today, *model, parts.warnings);
}

inline void doubt_stored_join(table_parts& parts) {
  const auto is_of_later_pass = [&](const column_info& column) {
    return column.pass != parts.columns.front().pass;
  };
  if (std::ranges::none_of(parts.columns, is_of_later_pass)) return;
  std::map<std::uint32_t, std::uint32_t> gpu_of_node;
  for (std::size_t row = 0; row < parts.launches.count; ++row) {
    const std::uint32_t gpu = parts.launches.gpus[row];
    if (gpu_of_node.try_emplace(parts.launches.nodes[row], gpu).first->second == gpu) continue;
    parts.warnings.emplace_back(
        "release 1.0.0 stored this workload of several GPUs, and joined passes without regard to the GPU; if "
        "they were separate files, the GPUs' counters may be mixed up, so import the profile again");
    return;
  }
}

}  // namespace wavemeter::detail
