#pragma once

#include <wavemeter/read/input_text.hpp>
#include <wavemeter/read/load_options.hpp>
#include <wavemeter/read/pass.hpp>

#include <filesystem>
#include <string_view>

namespace wavemeter::detail {

inline constexpr std::string_view gzip_magic = "\x1F\x8B";
inline constexpr std::string_view sqlite_magic = "SQLite format 3";

/// How to read files that start with `magic`: one of the two functions is set.
struct format_adapter {
  std::string_view magic{};
  input_text (*unpack)(const input_text& packed) = nullptr;
  file_content (*read)(const std::filesystem::path& path) = nullptr;
};

/// How a file came to be read. A folder holds other tables too, so more is asked of a header there.
enum class file_origin { named_by_user, found_in_folder };

/// Tells what a file is from its content, and reads it. One that is not ours gets a `refusal`.
file_content read_any_file(const input_text& text, file_origin origin, const load_options& options);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/any_file.ipp>
#endif
