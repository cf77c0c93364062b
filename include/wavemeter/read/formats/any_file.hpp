#pragma once

#include <wavemeter/core/files.hpp>
#include <wavemeter/read/formats/pass.hpp>
#include <wavemeter/read/formats/table_kind.hpp>
#include <wavemeter/read/io/input_text.hpp>
#include <wavemeter/read/load_options.hpp>
#include <wavemeter/read/wide/column_keeper.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

inline constexpr std::string_view gzip_magic = "\x1F\x8B";

/// The first key of rocprofv3's JSON.
inline constexpr std::string_view rocprofv3_json_key = "rocprofiler-sdk-tool";

/// What a file's header promises. Each includes the one before.
enum class file_promise {
  nothing,
  dispatches,
  numbers,          ///< Columns that no schema knows: derived counters, or a user's own.
  likely_counters,  ///< Such columns, beside the launch fields that profilers write.
  counters,
};

/// What a file holds, and what discovery needs to know about it.
struct identified_content : file_content {
  file_promise promise = file_promise::nothing;
  /// A report or a results database of wavemeter's.
  bool is_own_output = false;
  /// Its columns of text.
  std::vector<std::string> labels{};
  /// Why a table that may be a user's cannot be read. That is an error only if the profile needs it.
  std::optional<error> fault{};
  /// Why its samples or ranges are left out. That is an error only if there is nothing else.
  std::optional<error> fault_if_alone{};
};

/// How to read files that start with `magic`: with `unpack`, or with `read` and `peek`. Or else how to read
/// rocprofv3's JSON, which may be packed.
struct format_adapter {
  std::string_view magic{};
  /// May stop once it has `enough_bytes`.
  input_text (*unpack)(const input_text& packed, std::uint64_t enough_bytes) = nullptr;
  file_content (*read)(const std::filesystem::path& path) = nullptr;
  file_promise (*peek)(const std::filesystem::path& path) = nullptr;
  file_content (*read_json)(const input_text& text) = nullptr;
};

bool starts_as_rocprofv3_json(const input_text& text);

/// Tells what a file is from its content, and reads it. One that is not ours gets a `refusal`.
identified_content read_any_file(const input_text& text, file_origin origin, const load_options& options,
                                 column_keeper& keeper);

/// What `read_any_file` would find in a file of a folder, told from its header alone.
file_promise peek_at_file(const input_text& text, const load_options& options);

/// Whether wavemeter wrote the file, told from its header alone.
bool is_own_output(const input_text& text, const load_options& options);

/// The text in a packed file, or else the file itself.
input_text unpacked(const input_text& text, const load_options& options);

/// Whether the start of a pipe has a header; false while that is open, and an error once it cannot come.
bool starts_as_profile(const input_text& start, const load_options& options);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/formats/any_file.ipp>
#endif
