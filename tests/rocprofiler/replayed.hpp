#pragma once

#include <fake_sdk.hpp>

#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/read/load.hpp>

#include <string>
#include <vector>

namespace test {

/// A profile's dispatches as launches. The SDK's totals are always the sums of its channels, and a profile's
/// need not be, so a replay takes one or the other.
inline std::vector<fake_sdk::launch> replayed(const std::string& path, bool by_channel) {
  namespace wm = wavemeter;
  const wm::any_profile profile = wm::load(path);
  std::vector<std::string> names{
      "Grid_Size",  "Workgroup_Size", "LDS_Per_Workgroup", "Scratch_Per_Workitem", "Arch_VGPR",
      "Accum_VGPR", "SGPR",           "Duration"};
  for (const wm::counter_info& counter : profile.schema()->counters) {
    names.emplace_back(counter.name);
    for (int i = 0; by_channel && i < counter.instances; ++i)
      names.push_back(wm::detail::subscripted(counter.name, i));
  }
  const wm::detail::table& table = table_of(profile);
  std::vector<fake_sdk::launch> launches(profile.size());
  for (const std::string& name : names) {
    const auto column =
        table.columns().find(name) ? table.columns().find(name) : table.columns().find(name + "_sum");
    for (std::size_t row = 0; column && row < launches.size(); ++row)
      launches[row].values[name] = table.value(*column, static_cast<wm::detail::row_index>(row));
  }
  for (wm::detail::row_index row = 0; row < launches.size(); ++row) {
    fake_sdk::launch& each = launches[row];
    const auto field = [&](std::size_t i) { return static_cast<std::uint32_t>(each.values.at(names[i])); };
    each = {table.gpu(row).value,
            table.kernel_names()[table.kernel(row).value],
            field(0),
            field(1),
            field(2),
            field(3),
            field(4),
            field(5),
            field(6),
            field(7),
            each.values};
  }
  return launches;
}

}  // namespace test
