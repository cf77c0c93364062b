#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/text.hpp>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <system_error>

#include <unistd.h>

namespace wavemeter::detail {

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

WAVEMETER_INLINE bool is_utf16(std::string_view first_bytes) {
  const std::string_view b = first_bytes;
  if (b.starts_with("\xFF\xFE") || b.starts_with("\xFE\xFF")) return true;
  return b.size() >= 4 && (b[0] == 0) != (b[1] == 0) && (b[0] == 0) == (b[2] == 0) &&
         (b[1] == 0) == (b[3] == 0);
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

WAVEMETER_INLINE std::string decode_text(std::string bytes, const std::string& name) {
  if (is_utf16(bytes)) bytes = utf16_to_utf8(bytes, name);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

WAVEMETER_INLINE std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const stdio_file file{std::fopen(path.c_str(), "rb")};
  if (!file) throw file_failure(path, "open", errno);
  std::string bytes;
  std::array<char, 16384> chunk{};
  while (std::feof(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw file_failure(path, "read", errno);
    if (bytes.size() > max_bytes) {
      throw error{{.file = path.string()},
                  concat("the file is over the size limit of ", max_bytes / 1024, " KiB")};
    }
  }
  return decode_text(std::move(bytes), path.string());
}

inline bool write_all(std::FILE* file, std::string_view content) {
  return file != nullptr && std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
         std::fflush(file) == 0;
}

WAVEMETER_INLINE void replace_file(const std::filesystem::path& path, std::string_view content) {
  namespace fs = std::filesystem;
  std::error_code failure;
  const fs::file_status old = fs::status(path, failure);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    // A pipe or /dev/stdout must be written to, not replaced.
    const stdio_file device{std::fopen(path.c_str(), "wb")};
    if (!write_all(device.get(), content)) throw file_failure(path, "write", errno);
    return;
  }

  static std::atomic<unsigned> serial{0};
  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;
  const fs::path draft = concat(target.string(), ".part", ::getpid(), '-', serial++);
  const stdio_file file{std::fopen(draft.c_str(), "wbx")};
  if (file && fs::exists(old)) fs::permissions(draft, old.permissions(), failure);
  if (!write_all(file.get(), content) || ::fsync(::fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int code = errno;
    if (file) fs::remove(draft, failure);
    throw file_failure(path, "write", code);
  }
}

}  // namespace wavemeter::detail
