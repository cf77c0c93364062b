#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// The schema of an arch from the command line, or a usage error that lists the archs.
inline const wavemeter::schema_info& schema_named(std::string_view arch) {
  if (const wavemeter::schema_info* schema = wavemeter::find_schema(arch)) return *schema;
  std::vector<std::string> names;
  for (const wavemeter::schema_info* schema : wavemeter::gpu_schemas()) names.emplace_back(schema->name);
  throw wavemeter::error{wavemeter::detail::concat("unknown arch '", arch, "'; the archs are ",
                                                   wavemeter::detail::join(names, ", ")),
                         wavemeter::error_kind::usage};
}

}  // namespace cli
