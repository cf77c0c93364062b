#pragma once

#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/system_files.hpp>
#include <wavemeter/read/formats/table_kind.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace wavemeter::detail {

/// Tables that were made from a profile, or that describe something else than its dispatches.
inline table_kind kind_of_lookalike(std::span<const std::string> names, const column_roles& roles) {
  const auto has = [&](std::string_view key) { return field_named(names, key).has_value(); };
  if (has("SAMPLE_TIMESTAMP")) return table_kind::pc_samples;
  // A wide report by dispatch, which may have counters among its columns.
  constexpr std::array<std::string_view, 6> own_start{"run",    "node",      "dispatch_id",
                                                      "gpu_id", "kernel_id", "kernel"};
  if (std::ranges::equal(names.first(std::min(names.size(), own_start.size())), own_start))
    return table_kind::own_output;
  // Beside what a profiler measured of single dispatches, any of the names below is just a label.
  const bool has_id = roles.has(column_role::id);
  if (roles.has_timestamps() ||
      (has_id && (roles.is_long_form() || std::ranges::any_of(names, is_hardware_counter))))
    return table_kind::unknown;
  if (has("METRIC_NAME")) return table_kind::saved_metrics;
  if ((has("METRIC_ID") && has("UNIT")) || (has("IMPORTED_AT") && has("DISPATCHES")))
    return table_kind::own_output;
  if (has("DISPATCH_COUNT") || (has("COUNT") && has("SUM(NS)"))) return table_kind::kernel_summary;
  return !has_id && has("KERNEL_ID") && has("KERNEL_SHORT_NAME") ? table_kind::kernel_symbols
                                                                 : table_kind::unknown;
}

inline bool lists_dispatches(std::span<const std::string> names, const column_roles& roles,
                             file_origin origin) {
  const bool has_id = roles.has(column_role::id);
  const bool has_kernel = roles.has(column_role::kernel);
  if (origin == file_origin::found_in_folder) return has_kernel && (has_id || roles.has_timestamps());
  const bool is_api_trace =
      !has_kernel && roles.has(column_role::api_call) && std::ranges::none_of(names, is_hardware_counter);
  return (has_id || has_kernel) && names.size() > 1 && !is_api_trace;
}

inline table_kind kind_of_header(std::span<const std::string> names, file_origin origin) {
  const column_roles roles{names};
  if (const table_kind kind = kind_of_lookalike(names, roles); kind != table_kind::unknown) return kind;
  if (roles.is_long_form()) return table_kind::long_form;
  // Here a column such as Index is a label, even in a file that is named.
  if (is_roofline_header(names) && !lists_dispatches(names, roles, file_origin::found_in_folder))
    return table_kind::roofline;
  if (lists_dispatches(names, roles, origin)) return table_kind::wide;
  if (is_agent_header(names)) return table_kind::agents;
  return is_sysinfo_header(names) ? table_kind::sysinfo : table_kind::unknown;
}

WAVEMETER_INLINE std::optional<csv_file> open_table(const input_text& text, file_origin origin,
                                                    table_header& header) {
  header = {};
  return open_csv(text, [&](std::span<const std::string> names) {
    if (header.kind != table_kind::unknown) return false;
    header.kind = kind_of_header(names, origin);
    if (header.kind != table_kind::unknown) header.names.assign(names.begin(), names.end());
    return refusal_of(header.kind).empty();
  });
}

WAVEMETER_INLINE std::string_view refusal_of(table_kind kind) {
  switch (kind) {
    case table_kind::unknown:
      return "no line near its start is the header of a profile, such as Dispatch_ID,Kernel_Name,...";
    case table_kind::own_output:
      return "it is a table that wavemeter wrote, not a profile; open the profile that it was made from";
    case table_kind::saved_metrics:
      return "its rows are saved metrics (metric_name), not dispatches; open the profile that it was made "
             "from";
    case table_kind::kernel_summary:
      return "it is a summary by kernel, not a list of dispatches; open the profile that it was made from";
    case table_kind::kernel_symbols: return "it names kernels and has no dispatches; open its folder";
    default: return {};
  }
}

}  // namespace wavemeter::detail
