#pragma once

#include <wavemeter/arch/generated/gpus.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/data/read_blocks.hpp>
#include <wavemeter/data/table.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <vector>

namespace wavemeter::detail {

/// Each column's distinct values, in the order of their first rows. None if a cell is faulty, which is an
/// error only of the formulas that read it.
inline std::vector<std::vector<double>> distinct_values(const table_parts& parts,
                                                        std::span<const column_id> columns) {
  std::vector<std::vector<double>> distinct(columns.size());
  std::vector<std::set<double>> seen(columns.size());
  std::vector<const double*> block(columns.size());
  const auto take = [&](std::span<const row_index> rows) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      for (const double value : std::span{block[column], rows.size()}) {
        if (!is_missing(value) && seen[column].insert(value).second) distinct[column].push_back(value);
      }
    }
  };
  try {
    read_blocks(*parts.source->open(columns), row_set{0, parts.launches.count}, 0, parts.launches.count,
                block, take);
    return distinct;
  } catch (const error&) {
    return {};
  }
}

/// Null unless profilers have halved this GPU's register counts, and nothing says yet whether they did here.
inline const register_step* doubtful_registers_of(const system_info& system) {
  const auto* const arch = std::ranges::find_if(halved_register_archs, [&](const register_step& each) {
    return system.gpu_arch.starts_with(each.arch_prefix);
  });
  return arch == halved_register_archs.end() || system.vgprs_per_count ? nullptr : arch;
}

/// Sets `vgprs_per_count`, with a warning, if the counts show that the profiler halved them.
inline void detect_halved_registers(system_info& system, std::span<const double> vector_counts,
                                    std::span<const double> accumulation_counts,
                                    std::vector<std::string>& warnings) {
  const register_step* const arch = doubtful_registers_of(system);
  // Those profilers gave no accumulation registers of their own.
  if (arch == nullptr || std::ranges::any_of(accumulation_counts, [](double count) { return count > 0; }))
    return;
  const auto odd =
      std::ranges::find_if(vector_counts, [&](double count) { return std::fmod(count, arch->step) > 0; });
  if (odd == vector_counts.end()) return;
  system.vgprs_per_count = 2;
  warnings.push_back(fmt::format(
      "a VGPR count of {} is not a multiple of {}, so the profiler wrote half of each kernel's vector and "
      "accumulation registers, as older ones did on {}. The counts are shown as written, and doubled for "
      "occupancy",
      exact_number(*odd), arch->step, system.gpu_arch));
}

/// One odd count marks the whole profile, so this cannot be left to a formula over some of its dispatches.
inline void detect_halved_registers(table_parts& parts) {
  if (doubtful_registers_of(parts.system) == nullptr) return;
  std::vector<column_id> columns;
  for (const std::string_view name : {"Arch_VGPR", "Accum_VGPR"}) {
    const auto found = std::ranges::find(parts.columns, name, &column_info::name);
    if (found == parts.columns.end()) break;
    columns.push_back(static_cast<column_id>(found - parts.columns.begin()));
  }
  if (columns.empty()) return;

  auto counts = distinct_values(parts, columns);
  counts.resize(2);
  detect_halved_registers(parts.system, counts[0], counts[1], parts.warnings);
}

}  // namespace wavemeter::detail
