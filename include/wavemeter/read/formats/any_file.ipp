#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/annotations/markers.hpp>
#include <wavemeter/read/annotations/pc_samples.hpp>
#include <wavemeter/read/formats/any_file.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/long_csv.hpp>
#include <wavemeter/read/formats/system_files.hpp>
#include <wavemeter/read/io/limits.hpp>
#include <wavemeter/read/wide/wide_csv.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace wavemeter::detail {

/// What a wide file with this header promises, if any of its columns are counters.
inline file_promise promise_of_names(std::span<const std::string> names) {
  if (std::ranges::any_of(names, is_hardware_counter)) return file_promise::counters;
  const column_roles roles{names};
  const bool by_profiler =
      roles.has_timestamps() || (roles.has(column_role::grid) && roles.has(column_role::workgroup));
  return by_profiler ? file_promise::likely_counters : file_promise::numbers;
}

inline file_promise promise_of_wide(const csv_file& file, std::size_t set_of_counters) {
  return set_of_counters == 0 ? file_promise::dispatches : promise_of_names(file.names);
}

inline identified_content read_wide_table(const csv_file& file, column_keeper& keeper, const execution& run) {
  identified_content content;
  const pass_data& pass = content.passes.emplace_back(read_wide_csv(file, keeper, run));
  content.promise = promise_of_wide(file, pass.counter_set);
  for (const column_info& column : pass.columns) {
    if (column.is_label) content.labels.push_back(column.name);
  }
  return content;
}

/// For formats in which only a profiler writes counters.
inline identified_content identified(file_content content) {
  file_promise promise = content.passes.empty() ? file_promise::nothing : file_promise::dispatches;
  if (std::ranges::any_of(content.passes, &pass_data::has_counters)) promise = file_promise::counters;
  return {std::move(content), promise};
}

inline identified_content refused(std::string_view cause, bool own = false) {
  return {file_content{.refusal = std::string{cause}}, file_promise::nothing, own};
}

inline identified_content read_long_table(const csv_file& file, const execution& run) {
  identified_content content = identified({.passes = read_long_csv(file, run)});
  const column_roles roles{file.names};
  if (field_named(file.names, "COUNTER_ID") && !roles.has(column_role::kernel) && !roles.has_times()) {
    content.warnings.push_back(
        fmt::format("{}: it has no kernel names or times; those are in the dispatch_* and kernel_symbols_* "
                    "tables of its pass, which are not beside it",
                    file.text.name()));
  }
  return content;
}

inline identified_content read_table(const csv_file& file, table_kind kind, column_keeper& keeper,
                                     const execution& run) {
  switch (kind) {
    case table_kind::wide: return read_wide_table(file, keeper, run);
    case table_kind::long_form: return read_long_table(file, run);
    case table_kind::pc_samples:
      return {file_content{.samples = std::make_shared<const sample_set>(read_pc_samples(file))}};
    case table_kind::sysinfo: return {read_sysinfo(file)};
    case table_kind::agents: return {read_agent_info(file)};
    default: return {read_roofline(file)};
  }
}

/// A fault in such a file leaves the counters beside it usable.
inline identified_content left_out_for(const error& fault, std::string_view what) {
  identified_content content{
      file_content{.warnings = {fmt::format("{}; its {} are left out", fault.what(), what)}}};
  content.fault_if_alone = fault;
  return content;
}

/// Only its name tells it from the traces of other APIs, which have the same header.
inline bool is_marker_trace(const input_text& text) {
  return to_upper(std::filesystem::path{text.name()}.filename().string()).find("MARKER_API_TRACE") !=
         std::string::npos;
}

inline identified_content read_marker_trace(const input_text& text) {
  try {
    const auto file = open_csv(
        text, [](std::span<const std::string> names) { return field_named(names, "FUNCTION").has_value(); });
    if (!file) return refused("no line near its start is the header of a trace, such as Domain,Function,...");
    return {file_content{.ranges = std::make_shared<const std::vector<process_ranges>>(read_markers(*file))}};
  } catch (const error& fault) {
    return left_out_for(fault, "ranges");
  }
}

inline identified_content read_csv(const input_text& text, file_origin origin, column_keeper& keeper,
                                   const execution& run) {
  if (text.size() == 0) return refused("the file is empty");
  if (origin == file_origin::found_in_folder && is_marker_trace(text)) return read_marker_trace(text);
  table_header header;
  try {
    if (const auto file = open_table(text, origin, header))
      return read_table(*file, header.kind, keeper, run);
  } catch (const error& fault) {
    if (header.kind == table_kind::roofline)
      return {file_content{.warnings = {fmt::format("{}; its ceilings are left out", fault.what())}}};
    if (header.kind == table_kind::pc_samples && origin == file_origin::found_in_folder)
      return left_out_for(fault, "samples");
    if (header.kind != table_kind::wide || origin == file_origin::named_by_user ||
        promise_of_names(header.names) != file_promise::numbers)
      throw;
    identified_content faulty;
    faulty.promise = file_promise::numbers;
    faulty.fault = fault;
    return faulty;
  }
  return refused(refusal_of(header.kind), header.kind == table_kind::own_output);
}

/// By the `application_id` in SQLite's header, so that it takes no adapter to tell.
inline bool starts_as_results_database(const input_text& text) {
  constexpr std::size_t id_offset = 68;
  constexpr std::string_view id = "WMTR";
  const std::string start = text.head(id_offset + id.size());
  return start.size() > id_offset && start.starts_with(sqlite_magic) && start.ends_with(id);
}

/// Null if no adapter is for files that start so.
inline const format_adapter* adapter_for(std::string_view start, const load_options& options) {
  for (const input_format& format : options.formats) {
    if (format.adapter != nullptr && !format.adapter->magic.empty() &&
        start.starts_with(format.adapter->magic))
      return format.adapter;
  }
  return nullptr;
}

/// May stop once it has `enough_bytes`.
inline input_text unpacked_start(const input_text& text, std::uint64_t enough_bytes,
                                 const load_options& options) {
  const format_adapter* adapter = adapter_for(text.head(sqlite_magic.size()), options);
  return adapter != nullptr && adapter->unpack != nullptr ? adapter->unpack(text, enough_bytes) : text;
}

WAVEMETER_INLINE input_text unpacked(const input_text& text, const load_options& options) {
  return unpacked_start(text, std::numeric_limits<std::uint64_t>::max(), options);
}

/// Why a container that no adapter takes cannot be read; empty for what may be text.
inline std::string_view container_refusal(std::string_view start) {
  if (start.starts_with(gzip_magic))
    return "it is gzipped: add gzip_format() from <wavemeter/ext/gzip.hpp> to load_options::formats";
  if (start.starts_with(sqlite_magic))
    return "it is a database: add rocpd_format() from <wavemeter/ext/rocpd.hpp> to load_options::formats";
  return start.starts_with("PK\x03\x04") ? "it is a zip archive or a workbook: unpack it, or save as CSV"
                                         : "";
}

WAVEMETER_INLINE bool starts_as_rocprofv3_json(const input_text& text) {
  constexpr std::size_t room_for_blanks = 128;
  std::string start = text.head(room_for_blanks);
  std::erase_if(start, [](char c) { return is_space(c) || static_cast<unsigned char>(c) > '~'; });
  return start.starts_with(concat("{\"", rocprofv3_json_key, '"'));
}

inline identified_content read_json(const input_text& text, const load_options& options) {
  for (const input_format& format : options.formats) {
    if (format.adapter != nullptr && format.adapter->read_json != nullptr)
      return identified(format.adapter->read_json(text));
  }
  return refused(
      "it is rocprofv3's JSON: add rocprofv3_json_format() from <wavemeter/ext/rocprofv3_json.hpp> to "
      "load_options::formats");
}

inline identified_content read_container(const input_text& text, file_origin origin,
                                         const load_options& options, column_keeper& keeper) {
  if (starts_as_results_database(text)) {
    return refused(
        "it is a results database of wavemeter, not a profile; open a workload in it with --db FILE -p NAME",
        true);
  }
  const std::string start = text.head(sqlite_magic.size());
  const format_adapter* adapter = adapter_for(start, options);
  if (adapter != nullptr && adapter->read != nullptr) return identified(adapter->read(text.name()));
  if (adapter == nullptr && !container_refusal(start).empty()) return refused(container_refusal(start));
  const input_text plain = unpacked(text, options);
  return starts_as_rocprofv3_json(plain) ? read_json(plain, options)
                                         : read_csv(plain, origin, keeper, options.run);
}

WAVEMETER_INLINE identified_content read_any_file(const input_text& text, file_origin origin,
                                                  const load_options& options, column_keeper& keeper) {
  identified_content content = read_container(text, origin, options, keeper);
  for (pass_data& pass : content.passes) pass.path = text.name();
  return content;
}

WAVEMETER_INLINE file_promise peek_at_file(const input_text& text, const load_options& options) {
  if (starts_as_results_database(text)) return file_promise::nothing;
  const format_adapter* adapter = adapter_for(text.head(sqlite_magic.size()), options);
  if (adapter != nullptr && adapter->peek != nullptr) return adapter->peek(text.name());
  const input_text start = unpacked_start(text, max_line_bytes, options);
  if (starts_as_rocprofv3_json(start)) return file_promise::counters;
  table_header header;
  const auto file = open_table(start, file_origin::found_in_folder, header);
  if (header.kind == table_kind::long_form) return file_promise::counters;
  if (header.kind != table_kind::wide) return file_promise::nothing;
  return promise_of_wide(*file, counter_set_of(labelled_columns(*file)));
}

WAVEMETER_INLINE bool is_own_output(const input_text& text, const load_options& options) {
  if (text.head(sqlite_magic.size()) == sqlite_magic) return starts_as_results_database(text);
  const input_text start = unpacked_start(text, max_line_bytes, options);
  table_header header;
  if (!starts_as_rocprofv3_json(start)) open_table(start, file_origin::found_in_folder, header);
  return header.kind == table_kind::own_output;
}

inline bool is_past_title_lines(const input_text& text) {
  const std::string bytes = text.head(text.size());
  const auto lines = std::max(std::ranges::count(bytes, '\n'), std::ranges::count(bytes, '\r'));
  return static_cast<std::size_t>(lines) > max_title_lines + 1;
}

WAVEMETER_INLINE bool starts_as_profile(const input_text& start, const load_options& options) {
  const auto refuse = [&](std::string_view cause) {
    return error{{.file = start.name()}, std::string{cause}};
  };
  const std::string magic = start.head(sqlite_magic.size());
  if (magic == sqlite_magic) throw refuse("a database cannot be read from a pipe; name its file");
  if (adapter_for(magic, options) == nullptr && !container_refusal(magic).empty())
    throw refuse(container_refusal(magic));

  table_header header;
  bool is_settled = false;
  try {
    const input_text text = unpacked_start(start, start.size() / 2, options);
    if (starts_as_rocprofv3_json(text)) return true;
    is_settled = is_past_title_lines(text);
    open_table(text, file_origin::named_by_user, header);
  } catch (const error&) {
    // The last row is cut. Any true fault is found again when the whole is read.
    if (header.kind == table_kind::unknown) return false;
  }
  if (is_settled && !refusal_of(header.kind).empty()) throw refuse(refusal_of(header.kind));
  return refusal_of(header.kind).empty();
}

}  // namespace wavemeter::detail
