#pragma once

#include <wavemeter/catalog/passes/sdk_facts.hpp>
#include <wavemeter/core/text.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// What a counter is on some archs: an event, or an expression.
struct sdk_definition {
  std::vector<std::string> archs;
  std::vector<std::string> fields;

  static sdk_definition of_event(const std::string& arch, const sdk_event& event) {
    return {{arch}, {concat("block: ", event.block), concat("event: ", event.event)}};
  }
  static sdk_definition of_accumulator(const std::string& arch, std::string_view level) {
    return {{arch}, {concat("expression: accumulate(", level, ", HIGH_RES)")}};
  }
};

/// Counter definitions, in the YAML that one release of rocprofiler-sdk reads.
class sdk_definitions {
 public:
  explicit sdk_definitions(release_number release) : is_list_{release_at(release).lists_definitions} {}

  void add(std::string_view name, std::string_view description, const std::vector<sdk_definition>& by_arch) {
    entries_ += is_list_ ? concat("  - name: ", name, "\n    description: ", description,
                                  "\n    properties: []\n    definitions:\n")
                         : concat(name, ":\n  description: ", description, "\n  architectures:\n");
    for (const auto& [archs, fields] : by_arch) {
      entries_ += is_list_ ? concat("    - architectures: [", join(archs, ", "), "]\n")
                           : concat("    ", join(archs, "/"), ":\n");
      for (const std::string& field : fields) entries_ += concat("      ", field, '\n');
    }
  }

  [[nodiscard]] std::string text() const {
    if (!is_list_) return entries_;
    return concat("rocprofiler-sdk:\n  counters-schema-version: 1\n  counters:",
                  entries_.empty() ? " []\n" : "\n", entries_);
  }

 private:
  bool is_list_;
  std::string entries_;
};

}  // namespace wavemeter::detail
