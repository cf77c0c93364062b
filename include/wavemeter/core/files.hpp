#pragma once

// Text files as the library reads and writes them. A failure is an `error` that names the file.

#include <wavemeter/core/config.hpp>
#include <wavemeter/core/error.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace wavemeter {

/// Takes a text piece after piece.
using text_sink = std::function<void(std::string_view)>;

/// Whether text that starts with these bytes is UTF-16, with or without a byte order mark.
bool is_utf16(std::string_view first_bytes);

/// UTF-8 without a byte order mark, from UTF-8 or UTF-16. `name` is for errors.
std::string decode_text(std::string bytes, const std::string& name);

/// A whole text file, decoded. A file of more than `max_bytes` is an error.
std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Writes beside `path` and renames, so that a failure leaves an existing file as it was. A link is
/// followed, and a pipe or a device is written to directly. A SQLite database is never replaced;
/// `write_output_file` spares profiles too.
void replace_file(const std::filesystem::path& path, std::string_view content);

/// For the handler of a signal that ends the program: removes what `replace_file` has half written, in any
/// thread. Later calls of `replace_file` may fail.
void discard_unfinished_files() noexcept;

namespace detail {

inline constexpr std::string_view sqlite_magic = "SQLite format 3";

/// `replace_file` with what `produce` hands to its sink. It is called once, and may throw.
void replace_file_with(const std::filesystem::path& path,
                       const std::function<void(const text_sink&)>& produce);

/// A usage error: `path` was left alone because of `what_it_is`.
error refusal_to_overwrite(const std::filesystem::path& path, std::string_view what_it_is);

/// Throws if the regular file `path` is a SQLite database or its journal, or cannot be read to tell.
void refuse_to_overwrite_database(const std::filesystem::path& path);

}  // namespace detail

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/core/files.ipp>
#endif
