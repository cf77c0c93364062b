#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/core/text.hpp>

#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// Replaces each kernel's name in a report by what `rename` returns for it.
inline void rename_kernels(report& found, const auto& rename) {
  for (kernel_timing& kernel : found.timings) kernel.name = rename(kernel.name);
  for (report_table& table : found.tables) {
    if (table.style != table_style::top_kernels && table.style != table_style::roofline) continue;
    for (report_row& row : table.rows) row.name = rename(row.name);
  }
  for (report_group& group : found.groups) {
    if (found.by == grouping::kernel) group.name = rename(group.name);
    if (const std::size_t end = group.name.rfind(grid_mark);
        found.by == grouping::grid && end != std::string::npos)
      group.name = rename(group.name.substr(0, end)) + group.name.substr(end);
  }
}

inline std::set<std::string> kernels_named_in(report& found) {
  std::set<std::string> names;
  rename_kernels(found, [&](const std::string& name) { return *names.insert(name).first; });
  return names;
}

/// The runs, with each renamed kernel called what the baseline calls it. `pairs` holds `kernel_pair`s.
std::vector<report> with_old_names(std::vector<report> runs, const auto& pairs) {
  const std::set<std::string> in_baseline = kernels_named_in(runs.front());
  std::map<std::string, std::string> old_names;
  for (const auto& pair : pairs) {
    if (!in_baseline.contains(pair.baseline))
      throw error{concat("the baseline has no kernel ", pair.baseline), error_kind::usage};
    if (old_names.try_emplace(pair.renamed, pair.baseline).first->second != pair.baseline)
      throw error{concat(pair.renamed, " is paired with two kernels"), error_kind::usage};
  }
  std::set<std::string> seen;
  for (report& run : std::span{runs}.subspan(1)) {
    const std::set<std::string> names = kernels_named_in(run);
    const auto old_name = [&](const std::string& name) {
      const auto found = old_names.find(name);
      return found != old_names.end() ? found->second : name;
    };
    std::set<std::string> taken;
    for (const std::string& name : names) {
      seen.insert(name);
      if (taken.insert(old_name(name)).second) continue;
      throw error{concat("two kernels of ", run.run, " would stand for ", old_name(name),
                         ": select just one of them"),
                  error_kind::usage};
    }
    rename_kernels(run, old_name);
  }
  for (const auto& pair : pairs) {
    if (!seen.contains(pair.renamed))
      throw error{concat("no run after the baseline has a kernel ", pair.renamed), error_kind::usage};
  }
  return runs;
}

}  // namespace wavemeter::detail
