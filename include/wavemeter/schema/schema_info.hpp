#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace wavemeter {

/// One counter of a schema.
struct counter_info {
  std::string_view name{};
  /// The hardware block that counts it, such as "TCC".
  std::string_view block{};
  /// How many instances `NAME[i]` can address; 0 for a counter without subscripts.
  std::uint16_t instances = 0;
};

/// A schema at run time: a name, such as "gfx90a", and the counters that exist.
struct schema_info {
  std::string_view name{};
  std::span<const counter_info> counters{};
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
};

inline constexpr std::array<launch_field, 12> launch_fields{{
    {"Duration", "Duration"},
    {"Start_Timestamp", "BeginNs"},
    {"End_Timestamp", "EndNs"},
    {"Dispatch_ID", "Index"},
    {"GPU_ID", "GPU_ID"},
    {"Grid_Size", "grd"},
    {"Workgroup_Size", "wgr"},
    {"LDS_Per_Workgroup", "lds"},
    {"Scratch_Per_Workitem", "scr"},
    {"Arch_VGPR", "vgpr"},
    {"Accum_VGPR", "accum_vgpr"},
    {"SGPR", "sgpr"},
}};

/// What else profilers note about a launch, in capitals. These columns are not counters.
inline constexpr std::string_view bookkeeping_columns =
    "PROCESS_ID CORRELATION_ID KERNEL_ID QUEUE_ID QUEUE_INDEX STREAM_ID PID TID THREAD_ID WAVE_SIZE FBAR SIG "
    "OBJ "
    "XCC_INDEX DISPATCHNS COMPLETENS DURATIONNS KIND GUID NODE UNNAMED:_0";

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

/// Schemas list the fabric counters as TCC_EA0_*, which older tools call TCC_EA_*.
constexpr bool names_counter(std::string_view name, std::string_view listed) {
  constexpr std::string_view old_prefix = "TCC_EA_";
  constexpr std::string_view prefix = "TCC_EA0_";
  return name == listed || (name.starts_with(old_prefix) && listed.starts_with(prefix) &&
                            name.substr(old_prefix.size()) == listed.substr(prefix.size()));
}

/// The counter that `name` (`X` or `X_sum`, without a subscript) refers to, or null.
constexpr const counter_info* find_counter(const schema_info& schema, std::string_view name) {
  const std::string_view plain = without_sum_suffix(name);
  for (const auto& counter : schema.counters) {
    if (names_counter(plain, counter.name) || name == counter.name) return &counter;
  }
  return nullptr;
}

}  // namespace detail
}  // namespace wavemeter
