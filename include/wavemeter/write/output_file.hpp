#pragma once

// Saves results without ever costing the data that they came from, or any other.

#include <wavemeter/core/files.hpp>

#include <filesystem>
#include <functional>
#include <string_view>

namespace wavemeter {

/// Throws a usage error if `path` holds a database or a part of a profile, as told by its content. Call it
/// before long work, or before writing the first of several files.
void check_output_file(const std::filesystem::path& path);

/// `check_output_file`, then `replace_file`.
void write_output_file(const std::filesystem::path& path, std::string_view content);

/// The same with what `produce` hands to its sink. If it throws, the file stays as it was.
void stream_output_file(const std::filesystem::path& path,
                        const std::function<void(const text_sink&)>& produce);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/output_file.ipp>
#endif
