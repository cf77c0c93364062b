#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace cli {

/// The folder that `profile` fills, locked against another `profile` while this lives. Passes count from 1.
///
///     plan/request.txt   what is being collected, a line "what: value" each
///     pmc_N/             a finished pass
///     .unfinished/       the running pass, hidden from readers
class profile_folder {
 public:
  /// Takes a folder that is new or empty. With `resume`, also one that was started for the same `request`.
  /// Any other is a usage error, and is left as it was.
  profile_folder(std::filesystem::path root, const std::string& request, bool resume);
  profile_folder(const profile_folder&) = delete;
  profile_folder& operator=(const profile_folder&) = delete;
  /// Removes the unfinished pass, and all else that was written if no pass has finished.
  ~profile_folder();

  static std::filesystem::path plan_in(const std::filesystem::path& root) { return root / "plan"; }
  static std::filesystem::path pass_in(const std::filesystem::path& root, std::size_t pass);

  [[nodiscard]] bool has(std::size_t pass) const;
  [[nodiscard]] std::size_t finished_passes() const;
  /// Where a pass is to write, as an absolute path.
  [[nodiscard]] std::filesystem::path unfinished(std::size_t pass) const;
  /// Makes the pass a part of the profile, in one step.
  void finish(std::size_t pass) const;

 private:
  void claim(const std::string& request, bool resume) const;

  std::filesystem::path root_;
  bool is_new_ = false;
  int lock_ = -1;
};

}  // namespace cli
