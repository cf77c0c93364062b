#pragma once

#include <wavemeter/core/files.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/read/csv/csv_file.hpp>
#include <wavemeter/read/formats/any_file.hpp>
#include <wavemeter/read/formats/column_names.hpp>
#include <wavemeter/read/formats/system_files.hpp>
#include <wavemeter/write/output_file.hpp>

#include <algorithm>
#include <array>
#include <system_error>

namespace wavemeter {
namespace detail {

/// These quote the names of a profile's columns, so their first lines could pass for a header.
inline bool starts_as_own_document(std::string_view start) {
  constexpr std::array<std::string_view, 7> starts{"{\n",
                                                   "{\"",
                                                   "<!DOCTYPE html",
                                                   "<?xml",
                                                   "<svg",
                                                   "wavemeter results, format",
                                                   "wavemeter passed, format"};
  return std::ranges::any_of(
      starts, [&](std::string_view own) { return equal_ignoring_case(start.substr(0, own.size()), own); });
}

/// A report's line may hold "Index" between two commas, in a kernel's name. The cuts then fall between
/// brackets, or the fields hold the padding of a table.
inline bool is_piece_of_report(const std::string& field) {
  const auto count = [&](char c) { return std::ranges::count(field, c); };
  return count('<') != count('>') || count('(') != count(')') || field.find("  ") != std::string::npos;
}

inline bool is_sentence(std::span<const std::string> fields) {
  const auto has_blank = [](const std::string& field) { return field.find(' ') != std::string::npos; };
  return 2 * std::ranges::count_if(fields, has_blank) > std::ssize(fields);
}

/// Takes in more than `load` does: a trace or a summary is a profiler's work too.
inline bool heads_profilers_table(std::span<const std::string> names) {
  const column_roles roles{names};
  const bool has_id = roles.has(column_role::id) || roles.has(column_role::correlation);
  const bool has_kernel = roles.has(column_role::kernel);
  if (roles.is_long_form() || (has_kernel && roles.has_timestamps())) return true;
  if (std::ranges::any_of(names, is_piece_of_report)) return false;
  if (has_id && has_kernel) return true;
  const bool is_markdown_row = names.size() > 2 && names.front().empty() && names.back().empty();
  if (is_markdown_row || is_sentence(names)) return false;
  return ((has_id || has_kernel) && names.size() > 1) || is_sysinfo_header(names) || is_agent_header(names) ||
         is_roofline_header(names);
}

/// The header decides, so a profile with damaged rows is still one.
inline bool holds_profilers_table(const input_text& text) {
  bool found = false;
  try {
    open_csv(text, [&](std::span<const std::string> names) { return found = heads_profilers_table(names); });
    return found && !is_own_output(text, {});
  } catch (const error&) {
    // Text that cannot be decoded is no report either, and may be a profile.
    return found || is_utf16(text.head(4));
  }
}

}  // namespace detail

WAVEMETER_INLINE void check_output_file(const std::filesystem::path& path) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(path, failure)) return;
  detail::refuse_to_overwrite_database(path);
  const auto text = detail::input_text::of_file(path, false);
  const std::string start = text.head(32);
  // No output is gzipped, so there is no need to link zlib and look inside.
  if (start.starts_with(detail::gzip_magic))
    throw detail::refusal_to_overwrite(path, "it is gzipped, and may be a profile");
  if (detail::starts_as_rocprofv3_json(text) ||
      (!detail::starts_as_own_document(start) && detail::holds_profilers_table(text)))
    throw detail::refusal_to_overwrite(path, "it is a profile, or a part of one");
}

WAVEMETER_INLINE void write_output_file(const std::filesystem::path& path, std::string_view content) {
  check_output_file(path);
  replace_file(path, content);
}

WAVEMETER_INLINE void stream_output_file(const std::filesystem::path& path,
                                         const std::function<void(const text_sink&)>& produce) {
  check_output_file(path);
  detail::replace_file_with(path, produce);
}

}  // namespace wavemeter
