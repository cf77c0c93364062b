#pragma once

#include <wavemeter/core/config.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace wavemeter::detail {

/// Whether text that starts with these bytes is UTF-16, with or without a byte order mark.
bool is_utf16(std::string_view first_bytes);

/// UTF-8 without a byte order mark, from UTF-8 or UTF-16. `name` is for errors.
std::string decode_text(std::string bytes, const std::string& name);

/// A whole text file, decoded. A file of more than `max_bytes` is an error.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Writes beside `path` and renames, so that a failure leaves an existing file as it was.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/files.ipp>
#endif
