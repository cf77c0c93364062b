#pragma once

#include <wavemeter/core/draft_file.hpp>
#include <wavemeter/core/text.hpp>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <string>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace wavemeter::detail {

/// A lock that a signal handler may take: its holder gets no signal, so the handler never waits for itself.
class draft_list_lock {
 public:
  draft_list_lock() noexcept {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask_before_);
    while (is_held_.exchange(true)) ::poll(nullptr, 0, 1);
  }
  draft_list_lock(const draft_list_lock&) = delete;
  draft_list_lock(draft_list_lock&&) = delete;
  draft_list_lock& operator=(const draft_list_lock&) = delete;
  draft_list_lock& operator=(draft_list_lock&&) = delete;
  ~draft_list_lock() {
    is_held_ = false;
    pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
  }

 private:
  static inline std::atomic<bool> is_held_{false};
  sigset_t mask_before_{};
};

/// A file beside the target. It has no name for as long as the file system allows, so that even SIGKILL
/// leaves nothing. While it has one, it is on a list for `remove_named_drafts`.
class draft_file {
 public:
  explicit draft_file(const std::filesystem::path& target)
      : target_{target}, name_{concat(target.string(), ".part", ::getpid(), '-', serial_++)} {}
  draft_file(const draft_file&) = delete;
  draft_file(draft_file&&) = delete;
  draft_file& operator=(const draft_file&) = delete;
  draft_file& operator=(draft_file&&) = delete;
  ~draft_file() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!is_listed_) return;
    if (!is_renamed_) ::unlink(name_.c_str());
    const draft_list_lock lock;
    draft_file** link = &first_;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }

  bool open_unnamed() {
#ifdef O_TMPFILE
    const std::filesystem::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
    descriptor_ = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, new_file_mode);
#endif
    return descriptor_ >= 0;
  }

  bool open_named() {
    return take_name([this] {
      descriptor_ = ::open(name_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode);
      return descriptor_ >= 0;
    });
  }

  [[nodiscard]] bool fill(const std::function<void(int)>& write,
                          std::optional<std::filesystem::perms> permissions) const {
    if (permissions) ::fchmod(descriptor_, static_cast<mode_t>(*permissions));
    write(descriptor_);
    return ::fsync(descriptor_) == 0;
  }

  /// Returns 0, or the `errno` of the failure.
  [[nodiscard]] int copy_to(int descriptor) const {
    std::string piece(std::size_t{1} << 16U, '\0');
    for (off_t offset = 0;;) {
      const ssize_t count = ::pread(descriptor_, piece.data(), piece.size(), offset);
      if (count == 0) return 0;
      if (count < 0 || !write_all(descriptor, {piece.data(), static_cast<std::size_t>(count)})) return errno;
      offset += count;
    }
  }

  /// A link cannot replace a file, so over an old one the draft has a name for an instant.
  bool link_to_target() {
    const std::string source = concat("/proc/self/fd/", descriptor_);
    const auto link_as = [&](const char* name) {
      return ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    };
    return link_as(target_.c_str()) ||
           (take_name([&] { return link_as(name_.c_str()); }) && rename_to_target());
  }

  bool rename_to_target() {
    is_renamed_ = std::rename(name_.c_str(), target_.c_str()) == 0;
    return is_renamed_;
  }

  static void remove_all() noexcept {
    const draft_list_lock lock;
    is_ending_ = true;
    for (const draft_file* draft = first_; draft != nullptr; draft = draft->next_)
      ::unlink(draft->name_.c_str());
  }

 private:
  static constexpr mode_t new_file_mode = 0666;

  /// Under the lock, so that no handler runs between making the name and listing it.
  bool take_name(const auto& make) {
    const draft_list_lock lock;
    errno = ECANCELED;
    if (is_ending_ || !make()) return false;
    next_ = first_;
    first_ = this;
    is_listed_ = true;
    return true;
  }

  static inline std::atomic<unsigned> serial_{0};
  static inline draft_file* first_ = nullptr;
  static inline bool is_ending_ = false;

  std::filesystem::path target_;
  std::string name_;
  int descriptor_ = -1;
  draft_file* next_ = nullptr;
  bool is_listed_ = false;
  bool is_renamed_ = false;
};

WAVEMETER_INLINE bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t count = ::write(descriptor, content.data(), content.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) content.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

WAVEMETER_INLINE int publish_file(const std::filesystem::path& target, const std::function<void(int)>& fill,
                                  std::optional<std::filesystem::perms> permissions) {
  draft_file unnamed{target};
  const bool has_unnamed = unnamed.open_unnamed();
  if (has_unnamed && !unnamed.fill(fill, permissions)) return errno;
  if (has_unnamed && unnamed.link_to_target()) return 0;
  // NFS has no unnamed files, and without /proc they cannot be linked.
  draft_file named{target};
  int copy_failure = 0;
  const std::function<void(int)> copy = [&](int descriptor) { copy_failure = unnamed.copy_to(descriptor); };
  if (!named.open_named() || !named.fill(has_unnamed ? copy : fill, permissions)) return errno;
  if (copy_failure != 0) return copy_failure;
  return named.rename_to_target() ? 0 : errno;
}

WAVEMETER_INLINE void remove_named_drafts() noexcept { draft_file::remove_all(); }

}  // namespace wavemeter::detail
