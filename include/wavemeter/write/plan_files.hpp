#pragma once

#include <wavemeter/catalog/plan.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// One pass of a plan for `arch`, as the words for `rocprofv3 --pmc`.
std::vector<std::string> rocprofv3_names(std::string_view arch, std::span<const planned_counter> pass);

/// The file for `rocprofv3 -i`, whose name must end in `.txt`: one line per pass.
std::string rocprofv3_input(const pass_plan& plan);

/// The `.json` file for `rocprofv3 -i` that takes turns among the passes in one run, a launch each. A plan
/// that is too large for that, or has a derived counter, is a usage error.
std::string rocprofv3_groups(const pass_plan& plan);

/// The definitions of all the plan's names but the derived ones, in the form of the plan's release. They
/// replace ROCm's own as `counter_defs.yaml` and `config.yaml` in the folder that `ROCPROFILER_METRICS_PATH`
/// names.
std::string rocprofv3_counter_defs(const pass_plan& plan);

/// The YAML file for `rocprofv3 -E`: what the plan's own release, and no other, lacks. rocprofv3 cannot take
/// more than 128 KiB in this way, which a GPU's single channels soon exceed.
std::string rocprofv3_definitions(const pass_plan& plan);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/plan_files.ipp>
#endif
