#pragma once

#include <wavemeter/catalog/plan.hpp>

#include <string>

namespace wavemeter {

/// The file for `rocprofv3 -i`, whose name must end in `.txt`: a line a pass.
std::string rocprofv3_input(const pass_plan& plan);

/// The YAML file for `rocprofv3 -E`, which defines the plan's accumulators and single channels.
std::string rocprofv3_definitions(const pass_plan& plan);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/plan_files.ipp>
#endif
