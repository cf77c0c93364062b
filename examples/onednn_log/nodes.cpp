#include "nodes.hpp"

#include "../logs/fields.hpp"
#include "../logs/scanner.hpp"

#include <wavemeter/core/files.hpp>
#include <wavemeter/core/numbers.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

namespace onednn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largest_node_list = std::size_t{256} << 20U;

struct model {
  std::string stem{};
  /// What its logs are named after; empty when the path has too few folders to tell.
  std::string log_name{};
  bool compared = true;
  bool has_stream = false;
  std::vector<std::string> nodes{};
};

/// Models lie in FRAMEWORK/PRECISION/1/dldt/, or in FRAMEWORK/PRECISION/INT8/1/dldt/optimized/.
model model_at(std::string_view path) {
  std::string portable{path};
  std::ranges::replace(portable, '\\', '/');
  std::vector<std::string_view> parts;
  logs::for_each_field(portable, '/', [&](std::string_view part) {
    if (!part.empty()) parts.push_back(part);
  });
  std::reverse(parts.begin(), parts.end());

  model named{.stem = std::string{parts[0].substr(0, parts[0].find('.'))}};
  const bool optimized = parts.size() > 1 && parts[1] == "optimized";
  const std::size_t framework = optimized ? 6 : 4;
  if (framework < parts.size()) {
    named.log_name = fmt::format("{}_{}_{}", named.stem, parts[framework], optimized ? "INT8" : parts[3]);
  }
  return named;
}

bool is_stream_header(std::string_view line) {
  constexpr std::string_view prefix = "STREAM";
  return line.starts_with(prefix) && line.ends_with(':') &&
         wavemeter::parse_count(line.substr(prefix.size(), line.size() - prefix.size() - 1));
}

std::vector<model> read_node_list(const fs::path& path, const std::string& stream) {
  const std::string content = wavemeter::read_text_file(path, largest_node_list);
  std::vector<model> models;
  std::string_view block;
  wavemeter::source_position where{.file = path.string()};
  logs::for_each_field(content, '\n', [&](std::string_view untrimmed) {
    const std::string_view line = logs::without_blanks(untrimmed);
    ++where.line;
    if (line.empty()) return;
    if (line.ends_with(".xml:")) {
      models.push_back(model_at(line));
      block = {};
    } else if (models.empty()) {
      throw wavemeter::error{where, "expected a model's path, ending in \".xml:\""};
    } else if (line.starts_with("##")) {
      models.back().compared = false;
    } else if (is_stream_header(line)) {
      block = line.substr(0, line.size() - 1);
      models.back().has_stream |= block == stream;
    } else if (block == stream) {
      models.back().nodes.emplace_back(line);
    } else if (block.empty() && models.back().compared) {
      throw wavemeter::error{where, "expected \"STREAM0:\" before the model's nodes"};
    }
  });
  if (models.empty()) throw wavemeter::error{{.file = path.string()}, "the file lists no model"};
  return models;
}

/// The node list drops the spaces from names, so they match without.
std::string node_key(std::string_view name) {
  std::string key{name};
  std::erase(key, ' ');
  return key;
}

/// One build's log of a model: the first line of each listed node.
class build_log {
 public:
  build_log(const model& listed, const fs::path& folder, std::string_view build) {
    for (const std::string& node : listed.nodes) lines_[node_key(node)];
    if (listed.log_name.empty()) return;
    path_ = (folder / fmt::format("{}_verbose_{}.txt", build, listed.log_name)).string();
    found_ = fs::exists(path_);
    constexpr std::array<std::string_view, 1> marker{"verbose##"};
    if (found_) logs::scan(path_, marker, [this](const logs::record& found) { take(found.text); });
  }

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& line(std::string_view node) const { return lines_.at(node_key(node)); }

  [[nodiscard]] std::string why_unmatched() const {
    if (path_.empty()) return "the model's path does not tell its framework and precision";
    return found_ ? fmt::format("no line in {}", path_) : fmt::format("{} does not exist", path_);
  }

 private:
  void take(std::string_view record) {
    const std::size_t end = record.rfind("##");
    if (end == std::string_view::npos) return;
    const auto listed = lines_.find(node_key(record.substr(0, end)));
    if (listed != lines_.end() && listed->second.empty())
      listed->second = logs::without_blanks(record.substr(end + 2));
  }

  std::string path_;
  bool found_ = false;
  std::map<std::string, std::string> lines_;
};

void add_nodes(const model& listed, const fs::path& log_folder, node_pairs& out) {
  const std::array builds{build_log{listed, log_folder, "ref"}, build_log{listed, log_folder, "targ"}};
  for (const build_log& build : builds) out.inputs.emplace_back(build.path());
  for (const std::string& node : listed.nodes) {
    out.text += fmt::format("@{}\n", node);
    std::vector<std::string> faults;
    for (const build_log& build : builds) {
      out.text += fmt::format("onednn_verbose,primitive,create:cache_miss,{}\n", build.line(node));
      if (build.line(node).empty()) faults.push_back(build.why_unmatched());
    }
    ++out.nodes;
    if (faults.empty()) {
      ++out.matched;
      continue;
    }
    faults.erase(std::unique(faults.begin(), faults.end()), faults.end());
    out.warnings.push_back(
        fmt::format("{}: node {} is unmatched: {}", listed.stem, node, fmt::join(faults, "; ")));
  }
}

}  // namespace

node_pairs pair_nodes(const fs::path& node_list, const fs::path& log_folder, const std::string& stream) {
  if (!fs::is_directory(log_folder)) throw wavemeter::error{{.file = log_folder.string()}, "no such folder"};
  const std::vector<model> models = read_node_list(node_list, stream);
  const auto any = [&](bool model::* property) {
    return std::any_of(models.begin(), models.end(), [&](const model& one) { return one.*property; });
  };
  if (any(&model::compared) && !any(&model::has_stream)) {
    throw wavemeter::error{{.file = node_list.string()}, fmt::format("no model has a block {}", stream)};
  }

  node_pairs out{.models = models.size()};
  out.inputs.push_back(node_list);
  for (const model& listed : models) {
    out.text += fmt::format("Model:{}:\n", listed.stem);
    if (!listed.compared) {
      out.warnings.push_back(fmt::format("{}: the comparison failed, so no nodes are listed", listed.stem));
    } else if (!listed.has_stream) {
      out.warnings.push_back(fmt::format("{}: no block {}", listed.stem, stream));
    }
    if (!listed.nodes.empty()) add_nodes(listed, log_folder, out);
    out.text += '\n';
  }
  return out;
}

}  // namespace onednn
