#pragma once

#include <wavemeter/core/error.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace wavemeter::detail {

class file_descriptor;

/// Bytes that can be read at any offset: a file, or what was made from one. Copies share them.
/// A file is held open only while a `reader` lives, since a profile may have thousands.
class input_text {
 public:
  input_text(std::string name, std::string bytes);
  /// Is shown ever more of a pipe's start until it says that it has seen a header. It may throw.
  using header_test = std::function<bool(const input_text& start)>;
  /// A pipe is read to its end now, and so is a file that is `kept` in memory.
  static input_text of_file(const std::filesystem::path& path, bool kept, const header_test& has_header = {});

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] bool is_in_memory() const { return path_.empty() && !spooled_; }
  /// The same text for keeping: a file's start is otherwise held in memory, since it is looked at many times.
  [[nodiscard]] input_text without_start() const;
  /// Throws `changed_file` if it has been written to since it was opened.
  void require_unchanged() const;
  /// The first `count` bytes, or all that there are.
  [[nodiscard]] std::string head(std::uint64_t count) const;
  /// An error on the line that holds byte `offset`. Lines are counted only now.
  [[nodiscard]] error error_at(std::uint64_t offset, std::size_t column, const std::string& cause) const;

  /// One thread's access.
  class reader {
   public:
    explicit reader(const input_text& text);
    /// Fills all of `into`.
    void read(std::uint64_t offset, std::span<char> into) const;

   private:
    const input_text* text_;
    /// Opened on first use.
    mutable std::shared_ptr<const file_descriptor> file_;
  };

 private:
  friend class text_spool;
  input_text() = default;

  std::string name_;
  std::uint64_t size_ = 0;
  /// All of the text, or the start of a file, or null.
  std::shared_ptr<const std::string> bytes_;
  std::shared_ptr<const file_descriptor> spooled_;
  std::filesystem::path path_;
  std::filesystem::file_time_type written_;
};

/// Collects a stream: in memory while it is small, then in a temporary file that has no name.
class text_spool {
 public:
  explicit text_spool(std::string name) : name_{std::move(name)} {}
  void append(std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// A copy of what has come so far, while that is still in memory.
  [[nodiscard]] input_text start() const { return {name_, pending_}; }
  [[nodiscard]] input_text finish() &&;

 private:
  void flush();

  std::string name_;
  std::uint64_t size_ = 0;
  std::string pending_;
  std::shared_ptr<const file_descriptor> file_;
};

/// The error for a file that is no longer the one that was loaded.
error changed_file(const input_text& text);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/io/input_text.ipp>
#endif
