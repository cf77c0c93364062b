#pragma once

#include <wavemeter/core/draft_file.hpp>
#include <wavemeter/core/error.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/text.hpp>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>

namespace wavemeter {
namespace detail {

struct file_closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using stdio_file = std::unique_ptr<std::FILE, file_closer>;

inline error file_failure(const std::filesystem::path& path, std::string_view action, int code) {
  return {{.file = path.string()}, concat("cannot ", action, ": ", std::generic_category().message(code))};
}

inline void append_utf8(std::string& out, std::uint32_t code) {
  const unsigned more = (code >= 0x80 ? 1U : 0U) + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
  constexpr std::array<std::uint32_t, 4> lead{0x00, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(lead.at(more) | (code >> (6 * more)));
  for (unsigned i = more; i-- > 0;) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

inline std::string utf16_to_utf8(std::string_view bytes, const std::string& name) {
  if (bytes.size() % 2 != 0)
    throw error{{.file = name}, "the UTF-16 text is cut in the middle of a character"};
  const std::size_t high = bytes[0] == '\xFE' || bytes[0] == 0 ? 0 : 1;
  const auto unit_at = [&](std::size_t at) {
    return (std::uint32_t{static_cast<unsigned char>(bytes[at + high])} << 8U) |
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string out;
  out.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    std::uint32_t code = unit_at(at);
    if ((code & 0xFC00U) == 0xD800U && at + 2 < bytes.size() && (unit_at(at + 2) & 0xFC00U) == 0xDC00U) {
      at += 2;
      code = 0x10000U + ((code & 0x3FFU) << 10U) + (unit_at(at) & 0x3FFU);
    }
    append_utf8(out, (code >= 0xD800U && code < 0xE000U) ? 0xFFFDU : code);
  }
  return out;
}

WAVEMETER_INLINE error refusal_to_overwrite(const std::filesystem::path& path, std::string_view what_it_is) {
  return error{concat("will not overwrite ", path.string(), ": ", what_it_is, "; choose another path"),
               error_kind::usage};
}

WAVEMETER_INLINE void refuse_to_overwrite_database(const std::filesystem::path& path) {
  const stdio_file file{std::fopen(path.c_str(), "rb")};
  if (!file) throw file_failure(path, "read it to see whether it may be overwritten", errno);
  std::array<char, 16> bytes{};
  const std::string_view start{bytes.data(), std::fread(bytes.data(), 1, bytes.size(), file.get())};
  if (start.starts_with(sqlite_magic)) throw refusal_to_overwrite(path, "it is a database");
  // A write-ahead log, and a rollback journal.
  if (start.starts_with("\x37\x7F\x06") || start.starts_with("\xD9\xD5\x05\xF9"))
    throw refusal_to_overwrite(path, "it is the journal of a database");
}

WAVEMETER_INLINE void replace_file_with(const std::filesystem::path& path,
                                        const std::function<void(const text_sink&)>& produce) {
  namespace fs = std::filesystem;
  const auto fill = [&](int descriptor) {
    produce([&](std::string_view piece) {
      if (!write_all(descriptor, piece)) throw file_failure(path, "write", errno);
    });
  };
  std::error_code failure;
  const fs::file_status old = fs::status(path, failure);
  const bool exists = fs::exists(old);
  // A pipe or /dev/stdout must be written to, not replaced.
  if (exists && !fs::is_regular_file(old)) {
    const stdio_file device{std::fopen(path.c_str(), "wb")};
    if (!device) throw file_failure(path, "write", errno);
    return fill(::fileno(device.get()));
  }
  if (exists) refuse_to_overwrite_database(path);
  const int code = exists ? publish_file(fs::canonical(path), fill, old.permissions())
                          : publish_file(path, fill, std::nullopt);
  if (code != 0) throw file_failure(path, "write", code);
}

}  // namespace detail

WAVEMETER_INLINE bool is_utf16(std::string_view first_bytes) {
  const std::string_view b = first_bytes;
  if (b.starts_with("\xFF\xFE") || b.starts_with("\xFE\xFF")) return true;
  return b.size() >= 4 && (b[0] == 0) != (b[1] == 0) && (b[0] == 0) == (b[2] == 0) &&
         (b[1] == 0) == (b[3] == 0);
}

WAVEMETER_INLINE std::string decode_text(std::string bytes, const std::string& name) {
  if (is_utf16(bytes)) bytes = detail::utf16_to_utf8(bytes, name);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

WAVEMETER_INLINE std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const detail::stdio_file file{std::fopen(path.c_str(), "rb")};
  if (!file) throw detail::file_failure(path, "open", errno);
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (std::feof(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw detail::file_failure(path, "read", errno);
    if (bytes.size() > max_bytes) {
      throw error{{.file = path.string()},
                  detail::concat("the file is over the size limit of ", max_bytes / 1024, " KiB")};
    }
  }
  return decode_text(std::move(bytes), path.string());
}

WAVEMETER_INLINE void replace_file(const std::filesystem::path& path, std::string_view content) {
  detail::replace_file_with(path, [content](const text_sink& write) { write(content); });
}

WAVEMETER_INLINE void discard_unfinished_files() noexcept { detail::remove_named_drafts(); }

}  // namespace wavemeter
