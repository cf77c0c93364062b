#pragma once

#include <wavemeter/arch/generated/gpus.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <string_view>

namespace wavemeter::detail {

/// Whether one model of GPU can be of both archs.
constexpr bool are_alike_archs(std::string_view one, std::string_view other) {
  for (const std::string_view prefix : alike_arch_prefixes) {
    if (one.starts_with(prefix) && other.starts_with(prefix)) return true;
  }
  return equal_ignoring_case(one, other);
}

/// Another GPU's figures would give plausible wrong values. A schema of the user's goes with any system.
inline void require_system_of(const schema_info& schema, const system_info& system) {
  const std::string_view arch = trim(std::string_view{system.gpu_arch}.substr(0, system.gpu_arch.find(':')));
  if (schema.family.empty() || arch.empty() || are_alike_archs(schema.name, arch)) return;
  fail_with(error{concat("the counters are of ", schema.name, ", but the system is ", system.gpu_model,
                         system.gpu_model.empty() ? "" : ", ", "of ", arch),
                  error_kind::usage});
}

}  // namespace wavemeter::detail
