#pragma once

#include <wavemeter/arch/generated/counters.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <span>
#include <string_view>

namespace wavemeter {

/// The schemas of the supported GPUs, oldest first.
constexpr std::span<const schema_info* const> gpu_schemas() { return detail::gpu_schema_list; }

/// The schema of an arch such as "gfx90a", or null.
constexpr const schema_info* find_schema(std::string_view arch) {
  for (const schema_info* schema : gpu_schemas()) {
    if (schema->name == arch) return schema;
  }
  return nullptr;
}

}  // namespace wavemeter
