#include "profile_folder.hpp"

#include "plan_flags.hpp"

#include <wavemeter/core/files.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

constexpr std::string_view request_heading = "wavemeter profile, format 1";
constexpr std::string_view unfinished_name = ".unfinished";

fs::path request_in(const fs::path& root) { return profile_folder::plan_in(root) / "request.txt"; }

/// What the first line that differs is about; empty if none does.
std::string first_difference(std::istream& stored, const std::string& request) {
  std::istringstream asked{request};
  for (;;) {
    std::string before;
    std::string now;
    std::getline(stored, before);
    std::getline(asked, now);
    if (before != now) return now.empty() ? before.substr(0, before.find(':')) : now.substr(0, now.find(':'));
    if (now.empty()) return {};
  }
}

}  // namespace

profile_folder::profile_folder(fs::path root, const std::string& request, bool resume)
    : root_{std::move(root)} {
  std::error_code ignored;
  is_new_ = !fs::exists(root_, ignored);
  if (!is_new_ && !fs::is_directory(root_, ignored))
    throw usage_error("will not overwrite {}: it is a file, and a profile needs a folder", root_.string());
  make_folder(root_);
  lock_ = ::open(root_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  try {
    // Some network file systems have no locks, which must not stop the work.
    if (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw usage_error("another `wavemeter profile` is writing to {}", root_.string());
    claim(request, resume);
  } catch (...) {
    ::close(lock_);
    throw;
  }
}

void profile_folder::claim(const std::string& request, bool resume) const {
  std::ifstream stored{request_in(root_)};
  std::string heading;
  const bool is_ours = std::getline(stored, heading) && heading == request_heading;
  const bool holds_nothing =
      std::all_of(fs::directory_iterator{root_}, {}, [&](const fs::directory_entry& entry) {
        return is_ours && (entry.path() == plan_in(root_) || entry.path().filename() == unfinished_name);
      });
  if (!holds_nothing) {
    if (!is_ours || !resume) {
      throw usage_error("will not overwrite {}: {}", root_.string(),
                        is_ours ? "it holds a profile. Choose another -o, or add --resume to finish this one"
                                : "it is not empty. Choose another -o");
    }
    if (const std::string what = first_difference(stored, request); !what.empty()) {
      throw usage_error("cannot resume {}: it was started with another {} (see {}). Choose another -o",
                        root_.string(), what.starts_with("pass") ? "plan" : what, request_in(root_).string());
    }
  }
  make_folder(plan_in(root_));
  wm::replace_file(request_in(root_), fmt::format("{}\n{}", request_heading, request));
}

profile_folder::~profile_folder() {
  std::error_code ignored;
  fs::remove_all(root_ / unfinished_name, ignored);
  if (finished_passes() == 0) {
    fs::remove_all(plan_in(root_), ignored);
    if (is_new_) fs::remove(root_, ignored);
  }
  ::close(lock_);
}

fs::path profile_folder::pass_in(const fs::path& root, std::size_t pass) {
  return root / fmt::format("pmc_{}", pass);
}

bool profile_folder::has(std::size_t pass) const {
  std::error_code ignored;
  return fs::is_directory(pass_in(root_, pass), ignored);
}

std::size_t profile_folder::finished_passes() const {
  std::error_code failure;
  std::size_t count = 0;
  for (fs::directory_iterator entry{root_, failure}; !failure && entry != fs::directory_iterator{};
       entry.increment(failure)) {
    if (entry->path().filename().native().starts_with("pmc_")) ++count;
  }
  return count;
}

fs::path profile_folder::unfinished(std::size_t pass) const {
  // A program that outlived an earlier attempt may still write to that attempt's folder.
  return fs::absolute(pass_in(root_ / unfinished_name / std::to_string(::getpid()), pass));
}

void profile_folder::finish(std::size_t pass) const { fs::rename(unfinished(pass), pass_in(root_, pass)); }

}  // namespace cli
