#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/ext/gzip.hpp>
#include <wavemeter/read/formats/any_file.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <algorithm>
#include <memory>
#include <new>
#include <string>

#include <zlib.h>

namespace wavemeter {
namespace detail {

inline void check_inflation(const input_text& packed, int status, const z_stream& stream) {
  if (status == Z_OK || status == Z_STREAM_END) return;
  throw error{{.file = packed.name()},
              status == Z_BUF_ERROR ? "the gzip data is cut short"
                                    : fmt::format("the gzip data is damaged: {}",
                                                  stream.msg != nullptr ? stream.msg : zError(status))};
}

inline input_text gunzip(const input_text& packed, std::uint64_t enough_bytes) {
  constexpr int gzip_window = MAX_WBITS + 16;
  constexpr std::size_t piece_bytes = mebibyte / 8;
  constexpr std::size_t any_expansion_bytes = 16 * mebibyte;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc{};
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer{&stream, &inflateEnd};

  const input_text::reader source{packed};
  text_spool spool{packed.name()};
  std::string in(piece_bytes, '\0');
  std::string out(piece_bytes, '\0');
  std::uint64_t offset = 0;
  for (int status = Z_OK; status != Z_STREAM_END || stream.avail_in != 0 || offset != packed.size();) {
    if (stream.avail_in == 0) {
      stream.avail_in = static_cast<uInt>(std::min<std::uint64_t>(piece_bytes, packed.size() - offset));
      stream.next_in = reinterpret_cast<Bytef*>(in.data());
      source.read(offset, {in.data(), stream.avail_in});
      offset += stream.avail_in;
    }
    if (status == Z_STREAM_END) {
      // Zero bytes after a stream are padding. Files that were joined with `cat` hold one stream after
      // another.
      for (; stream.avail_in != 0 && *stream.next_in == 0; --stream.avail_in) ++stream.next_in;
      if (stream.avail_in == 0) continue;
      inflateReset(&stream);
    }
    stream.avail_out = piece_bytes;
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    status = inflate(&stream, Z_NO_FLUSH);
    check_inflation(packed, status, stream);
    spool.append({out.data(), piece_bytes - stream.avail_out});
    if (spool.size() >= enough_bytes) break;
    if (spool.size() > any_expansion_bytes + max_gzip_expansion * (offset - stream.avail_in)) {
      throw error{
          {.file = packed.name()},
          fmt::format(
              "the gzip data expands more than the limit of {} times; if that is right, unpack it first",
              max_gzip_expansion)};
    }
  }
  return std::move(spool).finish();
}

}  // namespace detail

WAVEMETER_INLINE input_format gzip_format() {
  static constexpr detail::format_adapter adapter{.magic = detail::gzip_magic, .unpack = &detail::gunzip};
  return {&adapter};
}

}  // namespace wavemeter
