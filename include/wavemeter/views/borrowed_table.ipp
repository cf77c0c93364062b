#pragma once

#include <wavemeter/arch/system_check.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/views/borrowed_table.hpp>

#include <algorithm>
#include <functional>
#include <limits>
#include <set>
#include <utility>

namespace wavemeter::detail {

inline void require_length(std::string_view what, std::size_t length, std::size_t dispatches) {
  if (length == dispatches) return;
  throw error{
      concat(what, " has ", counted(length, "value", "values"), ", but the first column has ", dispatches),
      error_kind::usage};
}

inline launch_list borrowed_launches(std::size_t count, const borrow_options& options) {
  if (count > std::numeric_limits<row_index>::max()) {
    throw error{concat("a profile holds at most ", std::numeric_limits<row_index>::max(), " dispatches")};
  }
  if (!options.kernels.empty()) require_length("`kernels`", options.kernels.size(), count);
  if (!options.gpus.empty()) require_length("`gpus`", options.gpus.size(), count);
  if (!options.ids.empty()) require_length("`ids`", options.ids.size(), count);
  const std::vector<std::string>& names = options.kernel_names;
  for (const std::uint32_t kernel : options.kernels) {
    if (kernel >= names.size())
      throw error{concat("kernel ", kernel, " is past the end of `kernel_names`"), error_kind::usage};
  }
  if (std::set<std::string_view>(names.begin(), names.end()).size() != names.size()) {
    throw error{"`kernel_names` has a name twice", error_kind::usage};
  }
  if (std::adjacent_find(options.ids.begin(), options.ids.end(), std::greater_equal{}) != options.ids.end()) {
    throw error{"`ids` must ascend", error_kind::usage};
  }
  return {.count = count,
          .ids{options.ids.begin(), options.ids.end()},
          .kernels{options.kernels.begin(), options.kernels.end()},
          .gpus{options.gpus.begin(), options.gpus.end()},
          .kernel_names = names};
}

WAVEMETER_INLINE any_profile borrowed_table(const schema_info& schema, std::span<const lent_column> columns,
                                            const borrow_options& options) {
  require_system_of(schema, options.system);
  const std::size_t count = columns.empty() ? 0 : columns.front().size();
  const auto source = std::make_shared<memory_source>();
  table_parts parts{.name = options.name,
                    .launches = borrowed_launches(count, options),
                    .source = source,
                    .system = options.system,
                    .schema = &schema};
  if (parts.system.gpu_arch.empty()) parts.system.gpu_arch = schema.name;
  std::set<std::string> seen;
  for (const lent_column& column : columns) {
    const std::string_view field = launch_field_name(column.name);
    const std::string& name =
        parts.columns.emplace_back(column_info{field.empty() ? column.name : std::string{field}}).name;
    require_length(name, column.size(), count);
    if (!seen.insert(folded_name(name)).second)
      throw error{concat(name, " is given twice"), error_kind::usage};
    if (column.counts.empty()) {
      source->borrow(column.reals);
    } else {
      source->borrow(column.counts);
    }
  }
  const column_index given{parts.columns};
  const auto start = given.find(launch_fields[start_field].name);
  const auto end = given.find(launch_fields[end_field].name);
  if (start && end && !given.find(launch_fields[duration_field].name)) {
    parts.columns.push_back({std::string{launch_fields[duration_field].name}});
    source->add_times_between(*start, *end);
  }
  return any_profile{std::make_shared<const table>(std::move(parts))};
}

}  // namespace wavemeter::detail
