#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/read/io/input_text.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace wavemeter::detail {

inline error system_failure(const std::string& name, std::string_view action, int code = errno) {
  return {{.file = name}, fmt::format("cannot {}: {}", action, std::generic_category().message(code))};
}

class file_descriptor {
 public:
  explicit file_descriptor(int number) : number_{number} {}
  file_descriptor(const std::filesystem::path& path, const std::string& name)
      : number_{::open(path.c_str(), O_RDONLY | O_CLOEXEC)} {
    if (number_ < 0) throw system_failure(name, "open");
  }
  file_descriptor(const file_descriptor&) = delete;
  file_descriptor(file_descriptor&&) = delete;
  file_descriptor& operator=(const file_descriptor&) = delete;
  file_descriptor& operator=(file_descriptor&&) = delete;
  ~file_descriptor() { ::close(number_); }

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

WAVEMETER_INLINE error changed_file(const input_text& text) {
  return {{.file = text.name()}, "the file changed while it was in use; load it again"};
}

inline input_text read_pipe(const std::filesystem::path& path, const input_text::header_test& has_header) {
  const file_descriptor pipe{path, path.string()};
  text_spool spool{path.string()};
  std::string piece(mebibyte / 16, '\0');
  // A pipe may never end, so it must show a header before it goes to disk. 0 once it has.
  std::size_t next_test = has_header ? piece.size() / 16 : 0;
  for (std::size_t line_bytes = 0; line_bytes <= max_line_bytes;) {
    const ssize_t count =
        ::read(pipe.number(), piece.data(),
               next_test == 0 ? piece.size() : std::min<std::size_t>(piece.size(), next_test - spool.size()));
    if (count == 0) return std::move(spool).finish();
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw system_failure(path.string(), "read");
    const std::string_view bytes{piece.data(), static_cast<std::size_t>(count)};
    line_bytes = bytes.find_first_of("\r\n") == std::string_view::npos ? line_bytes + bytes.size() : 0;
    spool.append(bytes);
    if (spool.size() != next_test) continue;
    next_test = has_header(spool.start()) ? 0 : 2 * next_test;
    if (next_test > max_headless_pipe_bytes) {
      throw error{{.file = path.string()},
                  fmt::format("it has no header of a profile within the limit of {} MiB",
                              max_headless_pipe_bytes / mebibyte)};
    }
  }
  throw error{{.file = path.string()},
              fmt::format("a line is longer than the limit of {} MiB", max_line_bytes / mebibyte)};
}

WAVEMETER_INLINE input_text::input_text(std::string name, std::string bytes)
    : name_{std::move(name)}, size_{bytes.size()}, bytes_{std::make_shared<std::string>(std::move(bytes))} {}

WAVEMETER_INLINE input_text input_text::of_file(const std::filesystem::path& path, bool kept,
                                                const header_test& has_header) {
  std::error_code failure;
  if (!std::filesystem::is_regular_file(path, failure)) return read_pipe(path, has_header);
  input_text text;
  text.name_ = path.string();
  text.path_ = std::filesystem::absolute(path, failure);
  text.written_ = std::filesystem::last_write_time(path, failure);
  text.size_ = std::filesystem::file_size(path, failure);
  if (failure) throw system_failure(text.name_, "open", failure.value());
  if (kept) return {text.name_, text.head(text.size_)};
  text.bytes_ = std::make_shared<const std::string>(text.head(mebibyte / 4));
  return text;
}

WAVEMETER_INLINE input_text input_text::without_start() const {
  input_text same = *this;
  if (!is_in_memory()) same.bytes_.reset();
  return same;
}

WAVEMETER_INLINE void input_text::require_unchanged() const {
  std::error_code failure;
  if (!path_.empty() && (std::filesystem::last_write_time(path_, failure) != written_ ||
                         std::filesystem::file_size(path_, failure) != size_)) {
    throw changed_file(*this);
  }
}

WAVEMETER_INLINE std::string input_text::head(std::uint64_t count) const {
  std::string bytes(std::min(count, size_), '\0');
  reader{*this}.read(0, bytes);
  return bytes;
}

WAVEMETER_INLINE error input_text::error_at(std::uint64_t offset, std::size_t column,
                                            const std::string& cause) const {
  const reader source{*this};
  std::size_t line = 1;
  std::string piece;
  for (std::uint64_t at = 0; at < offset; at += piece.size()) {
    piece.resize(std::min<std::uint64_t>(mebibyte, offset - at));
    source.read(at, piece);
    line += static_cast<std::size_t>(std::count(piece.begin(), piece.end(), '\n'));
  }
  return {{.file = name_, .line = line, .column = column}, cause};
}

WAVEMETER_INLINE input_text::reader::reader(const input_text& text) : text_{&text}, file_{text.spooled_} {}

WAVEMETER_INLINE void input_text::reader::read(std::uint64_t offset, std::span<char> into) const {
  if (const auto& start = text_->bytes_; start && offset <= start->size()) {
    const std::size_t copied = start->copy(into.data(), into.size(), offset);
    offset += copied;
    into = into.subspan(copied);
  }
  if (!into.empty() && !file_) {
    file_ = std::make_shared<file_descriptor>(text_->path_, text_->name_);
    text_->require_unchanged();
  }
  while (!into.empty()) {
    const ssize_t count = ::pread(file_->number(), into.data(), into.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw system_failure(text_->name_, "read");
    if (count == 0) throw changed_file(*text_);
    offset += static_cast<std::uint64_t>(count);
    into = into.subspan(static_cast<std::size_t>(count));
  }
}

WAVEMETER_INLINE void text_spool::append(std::string_view bytes) {
  pending_ += bytes;
  size_ += bytes.size();
  if (file_ || pending_.size() > max_headless_pipe_bytes) flush();
}

WAVEMETER_INLINE void text_spool::flush() {
  if (!file_) {
    std::error_code failure;
    std::string path = (std::filesystem::temp_directory_path(failure) / "wavemeter-XXXXXX").string();
    if (failure) throw system_failure(name_, "find a temporary folder (set TMPDIR)", failure.value());
    const int number = ::mkostemp(path.data(), O_CLOEXEC);
    if (number < 0) throw system_failure(name_, "make a temporary file (set TMPDIR)");
    file_ = std::make_shared<file_descriptor>(number);
    ::unlink(path.c_str());
  }
  for (std::string_view rest = pending_; !rest.empty();) {
    const ssize_t count = ::write(file_->number(), rest.data(), rest.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw system_failure(name_, "write a temporary file (set TMPDIR)");
    rest.remove_prefix(static_cast<std::size_t>(count));
  }
  pending_.clear();
}

WAVEMETER_INLINE input_text text_spool::finish() && {
  if (!file_) return {std::move(name_), std::move(pending_)};
  input_text text;
  text.name_ = std::move(name_);
  text.size_ = size_;
  text.spooled_ = std::move(file_);
  return text;
}

}  // namespace wavemeter::detail
