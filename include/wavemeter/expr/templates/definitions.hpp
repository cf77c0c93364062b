#pragma once

#include <wavemeter/expr/definitions.hpp>
#include <wavemeter/expr/postfix.hpp>

#include <string_view>
#include <vector>

namespace wavemeter::detail {

/// The keys of some typed expressions on their arch, taken from their templates. It stands in for the
/// built-in catalogue in a program that has neither its text nor the parser.
class template_definitions final : public definitions {
 public:
  struct entry {
    /// A template argument, which lasts.
    std::string_view key{};
    postfix formula{};
    key_meaning traits{};
    std::vector<caution> cautions{};
  };

  /// Not a map, on whose pairs hipcc 5 crashes.
  std::vector<entry> entries;

  [[nodiscard]] const entry* find(std::string_view key) const {
    for (const entry& each : entries) {
      if (each.key == key) return &each;
    }
    return nullptr;
  }

  [[nodiscard]] key_meaning meaning(std::string_view key, const schema_info* /*schema*/) const override {
    const entry* found = find(key);
    if (found == nullptr) return {};
    key_meaning meant = found->traits;
    meant.formula = &found->formula;
    meant.has_extras = !found->cautions.empty();
    return meant;
  }

  [[nodiscard]] key_extras extras(std::string_view key, const schema_info* /*schema*/) const override {
    key_extras found;
    for (const caution& each : find(key)->cautions) found.cautions.push_back(&each);
    return found;
  }

  [[nodiscard]] bool knows_counter(std::string_view /*name*/) const override { return false; }
  void offer_keys(nearest_name& /*nearest*/) const override {}
};

}  // namespace wavemeter::detail
