#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/read/any_file.hpp>
#include <wavemeter/read/column_names.hpp>
#include <wavemeter/read/long_csv.hpp>
#include <wavemeter/read/system_files.hpp>
#include <wavemeter/read/wide_csv.hpp>

namespace wavemeter::detail {

enum class table_kind { unknown, wide, long_form, sysinfo, agents, roofline };

inline table_kind kind_of_header(std::span<const std::string> names, file_origin origin) {
  const column_roles roles{names};
  const bool has_id = roles.has(column_role::id);
  const bool has_kernel = roles.has(column_role::kernel);
  // Summaries by kernel have no ids, and samples of the program counter have no kernel names.
  const bool of_dispatches = origin == file_origin::named_by_user
                                 ? (has_id || has_kernel) && names.size() > 1
                                 : has_kernel && (has_id || roles.has_timestamps());
  if (roles.is_long_form()) return table_kind::long_form;
  if (of_dispatches && !roles.has(column_role::api_call)) return table_kind::wide;
  if (is_agent_header(names)) return table_kind::agents;
  if (is_roofline_header(names)) return table_kind::roofline;
  return is_sysinfo_header(names) ? table_kind::sysinfo : table_kind::unknown;
}

inline file_content read_table(const csv_file& file, table_kind kind, const execution& run) {
  file_content content;
  switch (kind) {
    case table_kind::wide: content.passes.push_back(read_wide_csv(file, run)); return content;
    case table_kind::long_form: return {.passes = read_long_csv(file, run)};
    case table_kind::sysinfo: return read_sysinfo(file);
    case table_kind::agents: return read_agent_info(file);
    default: return read_roofline(file);
  }
}

inline file_content read_csv(const input_text& text, file_origin origin, const execution& run) {
  if (text.size() == 0) return {.refusal = "the file is empty"};
  table_kind kind = table_kind::unknown;
  try {
    const auto file = open_csv(text, [&](std::span<const std::string> names) {
      kind = kind_of_header(names, origin);
      return kind != table_kind::unknown;
    });
    if (file) return read_table(*file, kind, run);
  } catch (const error& fault) {
    if (kind != table_kind::roofline) throw;
    return {.warnings = {concat(fault.what(), "; its ceilings are left out")}};
  }
  return {.refusal =
              "no line near its start is the header of a profile, such as Dispatch_ID,Kernel_Name,..."};
}

inline file_content read_container(const input_text& text, file_origin origin, const load_options& options) {
  const std::string start = text.head(sqlite_magic.size());
  for (const input_format& format : options.formats) {
    const format_adapter* adapter = format.adapter;
    if (adapter == nullptr || !start.starts_with(adapter->magic)) continue;
    return adapter->read != nullptr ? adapter->read(text.name())
                                    : read_csv(adapter->unpack(text), origin, options.run);
  }
  if (start.starts_with(gzip_magic))
    return {.refusal =
                "it is gzipped: add gzip_format() from <wavemeter/ext/gzip.hpp> to load_options::formats"};
  if (start.starts_with(sqlite_magic)) {
    return {
        .refusal =
            "it is a database: add rocpd_format() from <wavemeter/ext/rocpd.hpp> to load_options::formats"};
  }
  if (start.starts_with("PK\x03\x04"))
    return {.refusal = "it is a zip archive or a workbook: unpack it, or save as CSV"};
  return read_csv(text, origin, options.run);
}

WAVEMETER_INLINE file_content read_any_file(const input_text& text, file_origin origin,
                                            const load_options& options) {
  file_content content = read_container(text, origin, options);
  for (pass_data& pass : content.passes) pass.path = text.name();
  return content;
}

}  // namespace wavemeter::detail
