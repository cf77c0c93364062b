#pragma once

// What the readers refuse. docs/formats.md states each of these.

#include <cstddef>

namespace wavemeter::detail {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;

inline constexpr std::size_t max_line_bytes = 4 * mebibyte;
/// Of a wide file; also the counters of a long one.
inline constexpr std::size_t max_columns = 50'000;
/// Different combinations of counters among the launches of a multiplexed file.
inline constexpr std::size_t max_counter_sets = 1024;
inline constexpr std::size_t max_title_lines = 50;
/// Of a pipe, before its header. This much is held in memory.
inline constexpr std::size_t max_headless_pipe_bytes = 16 * mebibyte;
/// Text that is recoded in memory: UTF-16, and lines that end in a bare carriage return.
inline constexpr std::size_t max_recoded_bytes = 256 * mebibyte;
/// Long files with 5,000-character names shrink about 100 times; deflate itself stops at 1,032.
inline constexpr std::size_t max_gzip_expansion = 400;
/// All of it may have to be parsed in memory, with offsets of 32 bits.
inline constexpr std::size_t max_json_bytes = 4'000'000'000;
/// Of the counters that one load packs for a job. Those of further files are read again instead.
inline constexpr std::size_t max_packed_bytes = 1536 * mebibyte;
inline constexpr std::size_t max_range_depth = 256;
inline constexpr std::size_t max_folder_depth = 5;
inline constexpr std::size_t max_folders = 200'000;

}  // namespace wavemeter::detail
