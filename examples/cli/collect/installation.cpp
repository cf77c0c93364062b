#include "installation.hpp"

#include "../arch_flag.hpp"
#include "child.hpp"

#include <command_line/targets.hpp>

#include <wavemeter/arch/archs.hpp>

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <cstdlib>
#include <fstream>
#include <set>

namespace cli {
namespace {

namespace fs = std::filesystem;
namespace wm = wavemeter;

/// The folder that holds its bin/.
fs::path root_of(const fs::path& rocprofv3) {
  std::error_code ignored;
  return fs::canonical(rocprofv3, ignored).parent_path().parent_path();
}

/// From 7.0, rocprofv3 answers --version. A build may know only the SDK's own version: 0.5 is 6.3, and 1.0
/// is 7.0.
std::string version_told_by(const fs::path& rocprofv3) {
  const std::string told = output_of({{rocprofv3.string(), "--version"}}).value_or("");
  std::string version;
  if (RE2::PartialMatch(told, R"(rocm_version: *(\d+\.\d+[\d.]*))", &version)) return version;
  if (!RE2::PartialMatch(told, R"(\bversion: *(0\.[56]|1)\.)", &version)) return {};
  if (version == "1") return "7.0";
  return version == "0.5" ? "6.3" : "6.4";
}

std::set<std::string> matches_in(const std::string& text, const RE2& pattern) {
  std::set<std::string> found;
  re2::StringPiece rest{text};
  for (std::string match; RE2::FindAndConsume(&rest, pattern, &match);) found.insert(match);
  return found;
}

/// Each GPU has a line "Name: gfx942". Failing those, any mention of an arch counts.
std::set<std::string> archs_listed_by(const child_command& command) {
  const std::string listing = output_of(command).value_or("");
  std::set<std::string> named = matches_in(listing, R"((?im)^\s*name\s*:\s*(gfx[0-9a-f]{3,4})\b)");
  return named.empty() ? matches_in(listing, R"(\b(gfx[0-9a-f]{3,4})\b)") : named;
}

/// rocminfo comes first: it is quick, and leaves out the GPUs that ROCR_VISIBLE_DEVICES hides.
std::set<std::string> archs_of_machine(const fs::path& rocprofv3) {
  auto rocminfo = find_program((root_of(rocprofv3) / "bin/rocminfo").string());
  if (!rocminfo) rocminfo = find_program("rocminfo");
  const std::set<std::string> found =
      rocminfo ? archs_listed_by({{rocminfo->string()}}) : std::set<std::string>{};
  return found.empty() ? archs_listed_by({{rocprofv3.string(), "-L"}}) : found;
}

}  // namespace

std::optional<fs::path> find_rocprofv3() {
  if (auto found = find_program("rocprofv3")) return found;
  const char* const root = std::getenv("ROCM_PATH");
  if (root != nullptr && *root != '\0') {
    if (auto found = find_program(fmt::format("{}/bin/rocprofv3", root))) return found;
  }
  return find_program("/opt/rocm/bin/rocprofv3");
}

wm::error rocprofv3_is_missing() {
  return wm::error{
      "rocprofv3 is not on PATH, in $ROCM_PATH/bin or in /opt/rocm/bin. Install ROCm 6.3 or later with its "
      "package "
      "rocprofiler-sdk, or set ROCM_PATH to where it is; on a cluster, try `module load rocm`. Without ROCm, "
      "--dry-run with --arch shows what would run"};
}

std::string rocm_version_of(const fs::path& rocprofv3) {
  std::string version = version_told_by(rocprofv3);
  if (!version.empty()) return version;
  const fs::path root = root_of(rocprofv3);
  std::string line;
  std::ifstream file{root / ".info/version"};
  std::getline(file, line);
  if (RE2::PartialMatch(line, R"(^(\d+\.\d+[\d.]*))", &version)) return version;
  return RE2::PartialMatch(root.filename().string(), R"(^rocm-(\d+\.\d+[\d.]*))", &version) ? version : "";
}

std::string find_arch(const fs::path& rocprofv3) {
  const std::set<std::string> present = archs_of_machine(rocprofv3);
  std::set<std::string> covered = present;
  std::erase_if(covered, [](const std::string& arch) { return wm::find_schema(arch) == nullptr; });
  if (covered.size() == 1) return *covered.begin();
  if (!covered.empty()) {
    throw usage_error(
        "this machine has GPUs of several archs, {}; give --arch for the one that the program uses",
        fmt::join(covered, " and "));
  }
  if (present.empty()) {
    throw wm::error{
        "found no AMD GPU: neither rocminfo nor `rocprofv3 -L` names one. Check that the amdgpu driver is "
        "loaded and "
        "that you may open /dev/kfd, or give --arch or --gpu"};
  }
  throw wm::error{fmt::format("this machine has {}, and the metrics cover {}", fmt::join(present, " and "),
                              covered_archs())};
}

}  // namespace cli
