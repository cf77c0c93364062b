#pragma once

// Pairs the regressed nodes of OpenVINO models with their oneDNN lines in two builds.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace onednn {

struct node_pairs {
  /// The content of all_onednn_verbose.txt.
  std::string text{};
  std::size_t models = 0;
  std::size_t nodes = 0;
  /// The nodes that have a line in both builds.
  std::size_t matched = 0;
  /// Names each node that has not.
  std::vector<std::string> warnings{};
  /// The list and the logs.
  std::vector<std::filesystem::path> inputs{};
};

/// `stream` is a block of the node list, such as "STREAM0".
node_pairs pair_nodes(const std::filesystem::path& node_list, const std::filesystem::path& log_folder,
                      const std::string& stream);

}  // namespace onednn
