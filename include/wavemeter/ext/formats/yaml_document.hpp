#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/files.hpp>
#include <wavemeter/core/text.hpp>

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// A node that can be reassigned. Assigning to a `YAML::Node` would change the document instead.
struct yaml_value : YAML::Node {
  explicit yaml_value(const YAML::Node& node) : YAML::Node{node} {}
  yaml_value(const yaml_value&) = default;
  ~yaml_value() = default;
  yaml_value& operator=(const yaml_value& other) {
    if (this != &other) reset(other);
    return *this;
  }
};

/// A mapping's entries, in the order written.
using yaml_map = std::vector<std::pair<std::string, yaml_value>>;

inline bool has(const yaml_map& map, std::string_view key) {
  return std::any_of(map.begin(), map.end(), [&](const auto& entry) { return entry.first == key; });
}

/// Null when the key is absent.
inline YAML::Node find(const yaml_map& map, std::string_view key) {
  const auto found =
      std::find_if(map.begin(), map.end(), [&](const auto& entry) { return entry.first == key; });
  return found != map.end() ? YAML::Node{static_cast<const YAML::Node&>(found->second)} : YAML::Node{};
}

/// One YAML file, read with positions in its errors. Whatever is read counts against a budget, so that
/// aliases cannot make a small file cost much.
class yaml_document {
 public:
  static constexpr std::size_t max_bytes = std::size_t{1} << 20U;
  static constexpr std::size_t expansion_budget = std::size_t{8} << 20U;
  /// What a node costs beyond its text.
  static constexpr std::size_t node_weight = 32;

  yaml_document(const std::filesystem::path& path, std::size_t& budget)
      : name_{path.string()}, budget_{budget}, root_{load(read_text_file(path, max_bytes))} {}

  [[nodiscard]] const YAML::Node& root() const { return root_; }
  [[nodiscard]] error fault(const YAML::Node& at, const std::string& cause) const {
    return {position(at.Mark()), cause};
  }

  void spend(const YAML::Node& at, std::size_t bytes) {
    if (bytes > budget_) {
      throw fault(at, concat("with aliases and placeholders expanded, the panel files are over the limit of ",
                             expansion_budget >> 20U, " MiB"));
    }
    budget_ -= bytes;
  }

  /// Null reads as empty.
  std::string text(const YAML::Node& node) {
    if (node.IsNull()) return {};
    if (!node.IsScalar()) throw fault(node, "expected a single value");
    spend(node, node.Scalar().size());
    return node.Scalar();
  }

  unsigned number(const YAML::Node& node, std::string_view what, unsigned largest) {
    const auto value = parse_count(text(node));
    if (!value || *value > largest)
      throw fault(node, concat("expected ", what, " from 0 to the limit of ", largest));
    return static_cast<unsigned>(*value);
  }

  std::vector<YAML::Node> sequence(const YAML::Node& node) {
    if (!node.IsSequence()) throw fault(node, "expected a list");
    spend(node, node.size() * node_weight);
    return {node.begin(), node.end()};
  }

  /// As Python reads it: `<<` merges, and a repeated key keeps its first place and its last value.
  yaml_map map(const YAML::Node& node) {
    map_builder built;
    add_entries(node, built, 0);
    return std::move(built.entries);
  }

  [[nodiscard]] YAML::Node required(const YAML::Node& parent, const yaml_map& entries,
                                    std::string_view key) const {
    if (!has(entries, key)) throw fault(parent, concat('\'', key, "' is missing"));
    return find(entries, key);
  }

 private:
  struct map_builder {
    yaml_map entries;
    std::unordered_map<std::string, std::size_t> places;
  };

  [[nodiscard]] source_position position(const YAML::Mark& mark) const {
    return {name_, static_cast<std::size_t>(mark.line + 1), static_cast<std::size_t>(mark.column + 1)};
  }

  [[nodiscard]] YAML::Node load(const std::string& text) const {
    try {
      return YAML::Load(text);
    } catch (const YAML::Exception& failure) {
      // This is all that yaml-cpp says about nesting that is too deep.
      throw error{position(failure.mark),
                  failure.msg == "bad file" ? "the YAML nests too deep" : failure.msg};
    }
  }

  void add_entries(const YAML::Node& node, map_builder& into, unsigned depth) {
    constexpr unsigned max_merge_depth = 16;
    if (node.IsNull()) return;
    if (depth > max_merge_depth)
      throw fault(node, concat("aliases are merged more than ", max_merge_depth, " deep"));
    if (depth > 0 && node.IsSequence()) {
      for (const YAML::Node& merged : sequence(node)) add_entries(merged, into, depth + 1);
      return;
    }
    if (!node.IsMap()) throw fault(node, "expected a mapping of names to values");
    spend(node, node.size() * node_weight);
    for (const auto& entry : node) {
      const std::string key = text(entry.first);
      if (key == "<<") {
        add_entries(entry.second, into, depth + 1);
      } else if (const auto [place, is_new] = into.places.try_emplace(key, into.entries.size()); is_new) {
        into.entries.emplace_back(key, entry.second);
      } else if (depth == 0) {
        into.entries[place->second].second = yaml_value{entry.second};
      }
    }
  }

  std::string name_;
  std::size_t& budget_;
  YAML::Node root_;
};

}  // namespace wavemeter::detail
