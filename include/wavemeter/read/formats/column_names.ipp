#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/core/immortal.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/pass.hpp>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace wavemeter::detail {

/// Indexed by role. A name has the first role that lists it, and of two names of a role, the earlier wins.
inline constexpr std::array<std::string_view, static_cast<std::size_t>(column_role::counter)> role_spellings{
    "DISPATCH_ID INDEX",
    "KERNEL_NAME KERNELNAME",
    "GPU_ID AGENT_ID",
    "GRID_SIZE GRD GRID_SIZE_X",
    "GRID_SIZE_Y",
    "GRID_SIZE_Z",
    "WORKGROUP_SIZE WGR WORKGROUP_SIZE_X",
    "WORKGROUP_SIZE_Y",
    "WORKGROUP_SIZE_Z",
    "START_TIMESTAMP BEGINNS",
    "END_TIMESTAMP ENDNS",
    "DURATIONNS DURATION",
    "COUNTER_NAME",
    "COUNTER_VALUE",
    "LDS_PER_WORKGROUP LDS GROUP_SEGMENT_SIZE LDS_BLOCK_SIZE",
    "SCRATCH_PER_WORKITEM SCR SCRATCH_SIZE PRIVATE_SEGMENT_SIZE",
    "ARCH_VGPR VGPR VGPR_COUNT",
    "ACCUM_VGPR ACCUM_VGPR_COUNT",
    "SGPR SGPR_COUNT",
    "PROCESS_ID PID",
    "GUID",
    "CORRELATION_ID",
    "FUNCTION DOMAIN",
    "WAVE_SIZE KERNEL_ID",
    bookkeeping_columns};

struct known_name {
  column_role role = column_role::counter;
  std::size_t rank = 0;
};

inline known_name look_up_key(std::string_view key) {
  static const auto& known = immortal([] {
    std::unordered_map<std::string_view, known_name> names;
    for (std::size_t role = 0; role < role_spellings.size(); ++role) {
      for (const std::string_view name : split(role_spellings.at(role), ' '))
        names.emplace(name, known_name{static_cast<column_role>(role), names.size()});
    }
    return names;
  }());
  const auto found = known.find(key);
  return found == known.end() ? known_name{} : found->second;
}

/// Thousands of columns are single channels, which play no role.
inline bool is_instance(std::string_view name) { return name.ends_with(']'); }

WAVEMETER_INLINE column_roles::column_roles(std::span<const std::string> names) {
  std::array<known_name, std::tuple_size_v<decltype(fields_)>> taken{};
  for (std::size_t field = 0; field < names.size(); ++field) {
    if (is_instance(names[field])) continue;
    const known_name name = look_up_key(header_key(names[field]));
    const auto role = static_cast<std::size_t>(name.role);
    if (fields_.at(role) && taken.at(role).rank <= name.rank) continue;
    fields_.at(role) = field;
    taken.at(role) = name;
  }
  // A whole size needs no other dimensions.
  for (const column_role size : {column_role::grid, column_role::workgroup}) {
    if (!has(size) || header_key(names[*(*this)[size]]).ends_with("_X")) continue;
    for (const std::size_t step : {1U, 2U}) fields_.at(static_cast<std::size_t>(size) + step).reset();
  }
}

/// "X_11" as "X" and "_11"; the suffix is empty when there is no number.
inline std::pair<std::string_view, std::string_view> split_pass_suffix(std::string_view key) {
  const std::size_t at = key.find_last_not_of("0123456789");
  if (at == std::string_view::npos || at + 1 == key.size() || key[at] != '_') return {key, {}};
  return {key.substr(0, at), key.substr(at)};
}

/// The name under which a column that is not a counter is offered to formulas, if at all.
inline std::string offered_name(const std::string& name, column_role role) {
  if (role >= column_role::lds && role <= column_role::sgpr) {
    return std::string{
        resource_names.at(static_cast<std::size_t>(role) - static_cast<std::size_t>(column_role::lds))};
  }
  const bool in_launch = role < column_role::lds && header_key(name) != "DURATIONNS";
  return in_launch ? std::string{} : name;
}

WAVEMETER_INLINE std::vector<column_info> wide_columns(std::span<const std::string> names) {
  std::vector<column_info> columns;
  columns.reserve(names.size());
  // The keys of the columns so far, which only a name with a pass's suffix needs: those of channels, and the
  // others.
  std::array<std::pair<name_pool, std::size_t>, 2> seen{};
  const auto was_seen = [&](std::string_view key) {
    auto& [keys, looked_at] = seen.at(is_instance(key) ? 0 : 1);
    for (; looked_at < columns.size(); ++looked_at) {
      if (is_instance(names[looked_at]) == is_instance(key)) keys.number_of(header_key(names[looked_at]));
    }
    return keys.find(key).has_value();
  };
  std::string pass_suffix;
  pass_id pass = 0;
  for (const std::string& written : names) {
    if (is_instance(written) && written.find(' ') == std::string::npos) {
      columns.push_back({written, pass});
      continue;
    }
    std::string name = replace_all(written, " ", "_");
    const std::string key = is_instance(name) ? std::string{} : header_key(name);
    const auto [stem, suffix] = split_pass_suffix(key);
    const column_role role = key.empty() ? column_role::counter : look_up_key(stem).role;
    if (role == column_role::pass_marker && !suffix.empty() && suffix != pass_suffix) {
      pass_suffix = suffix;
      ++pass;
    }
    if (role != column_role::counter) {
      name = suffix.empty() ? offered_name(name, role) : std::string{};
    } else if (!suffix.empty() && (stem == raw_accumulator || (suffix == pass_suffix && was_seen(stem)))) {
      name.resize(stem.size());
    }
    columns.push_back({std::move(name), pass});
  }
  return columns;
}

WAVEMETER_INLINE std::optional<std::size_t> field_named(std::span<const std::string> names,
                                                        std::string_view key) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].size() == key.size() && header_key(names[i]) == key) return i;
  }
  return std::nullopt;
}

WAVEMETER_INLINE bool is_hardware_counter(std::string_view name) {
  static const auto& known = immortal([] {
    name_pool stems;
    for (const schema_info* schema : gpu_schemas()) {
      for (const counter_info& counter : schema->counters) {
        if (!stems.find(counter.name)) stems.number_of(to_upper(counter.name));
      }
    }
    return stems;
  }());
  return known.find(counter_stem(header_key(name))).has_value();
}

inline bool is_counter_key(std::string_view key) {
  return !key.empty() && look_up_key(key).role == column_role::counter;
}

WAVEMETER_INLINE bool is_counter_column(const column_info& column) {
  return !column.is_label && is_counter_key(header_key(column.name));
}

WAVEMETER_INLINE std::size_t counter_set_of(std::span<const column_info> columns) {
  std::size_t hash = 0;
  for (const column_info& column : columns) {
    const std::string key = header_key(column.name);
    if ((is_instance(key) || is_counter_key(key)) && !column.is_label) hash += string_hash{}(key);
  }
  return hash;
}

inline bool is_level_counter(std::string_view name) {
  const std::string key = header_key(name);
  return key.starts_with(level_counter_prefix) && key.find(level_counter_word) != std::string::npos &&
         !key.ends_with(accumulator_suffix) && std::all_of(name.begin(), name.end(), is_name_part);
}

WAVEMETER_INLINE std::string accumulated_counter(std::span<const column_info> columns, std::size_t index,
                                                 std::string_view file_stem) {
  if (!equal_ignoring_case(columns[index].name, raw_accumulator)) return {};
  if (is_level_counter(file_stem) && columns.back().pass == 0) {
    const auto named = [&](const column_info& column) { return equal_ignoring_case(column.name, file_stem); };
    const auto level = [](const column_info& column) { return is_level_counter(column.name); };
    if (std::ranges::any_of(columns, named) || std::ranges::none_of(columns, level))
      return to_upper(file_stem);
  }
  // The nearest before it in its pass; in a file that sorts its counters by name, the first after it.
  std::string found;
  for (std::size_t i = 0; i < columns.size() && (i < index || found.empty()); ++i) {
    if (columns[i].pass == columns[index].pass && is_level_counter(columns[i].name)) found = columns[i].name;
  }
  return to_upper(found);
}

}  // namespace wavemeter::detail
