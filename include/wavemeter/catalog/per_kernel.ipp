#pragma once

#include <wavemeter/catalog/per_kernel.hpp>
#include <wavemeter/eval/engine.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE std::vector<kernel_rows> hottest_kernels(const selection& dispatches, std::size_t most) {
  const table& data = table_of(dispatches.profile());
  const std::span<const double> durations = data.durations();
  std::vector<row_set> rows(data.kernel_names().size());
  std::vector<double> times(rows.size());
  double total = 0;
  rows_of(dispatches).for_each([&](row_index row) {
    rows[data.kernel(row).value].append(row);
    if (durations.empty() || is_missing(durations[row])) return;
    times[data.kernel(row).value] += durations[row];
    total += durations[row];
  });

  const result untimed{missing_value,
                       make_remark(missing_cause::not_collected, "the profile has no timestamps")};
  std::vector<kernel_rows> kernels;
  for (std::uint32_t id = 0; id < rows.size(); ++id) {
    if (rows[id].empty()) continue;
    kernels.push_back(
        {kernel_id{id}, std::move(rows[id]), total > 0 ? result{100 * times[id] / total} : untimed});
  }
  std::sort(kernels.begin(), kernels.end(), [&](const kernel_rows& a, const kernel_rows& b) {
    return std::pair{-times[a.id.value], a.id} < std::pair{-times[b.id.value], b.id};
  });
  if (most != 0 && kernels.size() > most) kernels.resize(most);
  return kernels;
}

WAVEMETER_INLINE compiler compiler_for(const any_profile& profile, const definitions& keys,
                                       averaging average) {
  return compiler{{.columns = &table_of(profile).columns(),
                   .system = &profile.system(),
                   .schema = profile.schema(),
                   .keys = &keys,
                   .average = average}};
}

WAVEMETER_INLINE std::vector<std::vector<result>> evaluate_per_kernel(compiler& compiled,
                                                                      std::vector<node_id> outputs,
                                                                      const any_profile& profile,
                                                                      std::span<const kernel_rows> kernels,
                                                                      const execution& how) {
  const program code{std::move(compiled.nodes()), std::move(outputs)};
  std::vector<row_set> groups;
  for (const kernel_rows& kernel : kernels) groups.push_back(kernel.rows);
  std::vector<std::vector<result>> values(kernels.size());
  run_groups(code, table_of(profile).source(), groups, how,
             [&](std::size_t group, outcome found) { values[group] = std::move(found.values); });
  return values;
}

}  // namespace wavemeter::detail
