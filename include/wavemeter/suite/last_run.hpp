#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/output_file.hpp>

#include <filesystem>
#include <set>
#include <string>
#include <utility>

namespace wavemeter::detail {

/// The workloads that passed when they were last checked. Keeping these, not the failures, means that a
/// workload which is new, or whose check was killed, has not passed.
class last_run {
 public:
  std::set<std::string> passed;

  /// A file that is absent, of another format or about another root tells nothing.
  last_run(std::filesystem::path file, const std::filesystem::path& root)
      : file_{std::move(file)},
        header_{fmt::format("wavemeter passed, format 1\n{}\n", std::filesystem::canonical(root).string())} {
    std::error_code failure;
    if (!std::filesystem::is_regular_file(file_, failure)) return;
    const std::string text = read_text_file(file_, std::size_t{256} << 20U);
    if (!text.starts_with(header_)) return;
    for (const std::string_view name : split(std::string_view{text}.substr(header_.size()), '\n')) {
      if (!name.empty()) passed.emplace(name);
    }
  }

  void save() const {
    std::string text = header_;
    for (const std::string& name : passed) {
      if (name.find('\n') == std::string::npos) text += name + '\n';
    }
    write_output_file(file_, text);
  }

 private:
  std::filesystem::path file_;
  std::string header_;
};

}  // namespace wavemeter::detail
