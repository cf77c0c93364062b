#pragma once

#include <command_line/targets.hpp>

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/core/error.hpp>

#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <vector>

namespace cli {

inline std::string covered_archs() {
  std::vector<std::string> names;
  for (const wavemeter::schema_info* schema : wavemeter::gpu_schemas()) names.emplace_back(schema->name);
  return fmt::to_string(fmt::join(names, ", "));
}

/// The schema of an arch from the command line, or a usage error that lists the archs.
inline const wavemeter::schema_info& schema_named(std::string_view arch) {
  if (const wavemeter::schema_info* schema = wavemeter::find_schema(arch)) return *schema;
  throw usage_error("unknown arch '{}'; the archs are {}", arch, covered_archs());
}

}  // namespace cli
