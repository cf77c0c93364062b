#pragma once

#include <wavemeter/arch/names/names.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace wavemeter {

/// One counter of a schema.
struct counter_info {
  std::string_view name{};
  /// The hardware block that counts it, such as "TCC".
  std::string_view block{};
  /// How many instances `NAME[i]` can address; 0 for a counter without subscripts.
  std::uint16_t instances = 0;
  /// What it counts, apart from the scale: "events", "cycles", "events*cycles" or "bytes". Empty if unknown.
  std::string_view counts{};
};

/// A schema at run time: a name, such as "gfx90a", and the counters that exist.
struct schema_info {
  std::string_view name{};
  std::span<const counter_info> counters{};
  /// The line of GPUs that an arch belongs to, such as "instinct". In a metric file, `ARCH+` stays within it.
  std::string_view family{};
};

namespace detail {

/// No arch has more L2 channels.
inline constexpr unsigned max_channels = 128;

inline constexpr std::string_view sum_suffix = "_sum";
inline constexpr std::string_view accumulator_suffix = "_ACCUM";

/// A property of a launch that formulas read like a counter, and how rocprof v1 spells it.
struct launch_field {
  std::string_view name;
  std::string_view old_name;
  std::string_view unit{};
};

inline constexpr std::array<launch_field, 12> launch_fields{{
    {"Duration", "Duration", "ns"},
    {"Start_Timestamp", "BeginNs", "ns"},
    {"End_Timestamp", "EndNs", "ns"},
    {"Dispatch_ID", "Index"},
    {"GPU_ID", "GPU_ID"},
    {"Grid_Size", "grd", "work-items"},
    {"Workgroup_Size", "wgr", "work-items"},
    {"LDS_Per_Workgroup", "lds", "bytes"},
    {"Scratch_Per_Workitem", "scr", "bytes/work-item"},
    {"Arch_VGPR", "vgpr", "registers"},
    {"Accum_VGPR", "accum_vgpr", "registers"},
    {"SGPR", "sgpr", "registers"},
}};

inline constexpr std::uint32_t duration_field = 0;
inline constexpr std::uint32_t start_field = 1;
inline constexpr std::uint32_t end_field = 2;

/// What else profilers note about a launch, in capitals. These columns are not counters.
inline constexpr std::string_view bookkeeping_columns =
    "PROCESS_ID CORRELATION_ID KERNEL_ID QUEUE_ID QUEUE_INDEX STREAM_ID PID TID THREAD_ID WAVE_SIZE FBAR SIG "
    "OBJ XCC_INDEX DISPATCHNS COMPLETENS DURATIONNS KIND GUID NODE UNNAMED:_0";

/// Today's name of the launch field, or nothing when `name` is not one.
constexpr std::string_view launch_field_name(std::string_view name) {
  for (const auto& field : launch_fields) {
    if (name == field.name || name == field.old_name) return field.name;
  }
  return name == "arch_vgpr" ? "Arch_VGPR" : std::string_view{};
}

constexpr std::string_view without_sum_suffix(std::string_view name) {
  return name.ends_with(sum_suffix) ? name.substr(0, name.size() - sum_suffix.size()) : name;
}

/// A counter's name as schemas spell it: `prefix`, then `rest`. The prefix is empty unless it replaces an
/// alias.
struct listed_spelling {
  std::string_view prefix;
  std::string_view rest;

  constexpr explicit listed_spelling(std::string_view name) : rest{name} {
    for (const counter_alias& alias : counter_aliases) {
      if (!name.starts_with(alias.old_prefix)) continue;
      prefix = alias.prefix;
      rest = name.substr(alias.old_prefix.size());
    }
  }

  [[nodiscard]] std::string whole() const { return std::string{prefix}.append(rest); }
};

constexpr bool names_counter(std::string_view name, std::string_view listed) {
  if (name == listed) return true;
  const listed_spelling spelt{name};
  return listed.starts_with(spelt.prefix) && listed.substr(spelt.prefix.size()) == spelt.rest;
}

/// The entry of `families` for the schema's family, else the first.
constexpr const auto& for_family_of(const schema_info* schema, const auto& families) {
  for (const auto& each : families) {
    if (schema != nullptr && each.family == schema->family) return each;
  }
  return families.front();
}

/// The counter that `name` (`X` or `X_sum`, without a subscript) refers to, or null.
constexpr const counter_info* find_counter(const schema_info& schema, std::string_view name) {
  const std::string_view plain = without_sum_suffix(name);
  const bool has_alias = !listed_spelling{plain}.prefix.empty();
  for (const auto& counter : schema.counters) {
    if (has_alias ? names_counter(plain, counter.name) : plain == counter.name) return &counter;
    if (name == counter.name) return &counter;
  }
  return nullptr;
}

}  // namespace detail
}  // namespace wavemeter
