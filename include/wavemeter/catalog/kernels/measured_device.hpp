#pragma once

#include <wavemeter/core/numbers.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/data/table.hpp>
#include <wavemeter/eval/summary/kept_ceilings.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// The row of roofline.csv for the first selected dispatch's GPU, else its first row, else null. That file
/// numbers GPUs as HIP does and a profile may count the CPUs too, so rows of unlike GPUs get a warning.
inline const measured_ceilings* measured_device(const selection& dispatches,
                                                std::vector<std::string>& warnings) {
  const table& data = table_of(dispatches.profile());
  const auto& devices = data.ceilings();
  if (dispatches.size() == 0 || devices.empty()) return nullptr;
  const auto own =
      std::ranges::find(devices, data.gpu(rows_of(dispatches).front()).value, &measured_ceilings::device);
  const measured_ceilings& chosen = own != devices.end() ? *own : devices.front();
  for (const measured_ceilings& other : devices) {
    const std::string* name = first_unlike_ceiling(chosen, other);
    if (name == nullptr) continue;
    warnings.push_back(concat("the ceilings are those of device ", chosen.device, " in roofline.csv, whose ",
                              *name, " is ", exact_number(chosen.values.at(*name)), ", but device ",
                              other.device, " has ", exact_number(other.values.at(*name)),
                              ", and the profile may number its GPUs otherwise; if another one ran the "
                              "kernels, keep only its row"));
    break;
  }
  return &chosen;
}

}  // namespace wavemeter::detail
