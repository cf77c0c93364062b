#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <string_view>

namespace wavemeter::detail {

/// What a key stands for on one arch.
struct key_meaning {
  bool known = false;
  /// Null when the key is not on this arch, or depends on an arch that is unknown.
  const postfix* formula = nullptr;
  /// A metric keeps its own pass; a `let` follows the formula that uses it.
  bool is_metric = false;
  bool per_channel = false;
};

/// What the compiler needs of a catalogue, so that it can do without the parser.
class definitions {
 public:
  definitions() = default;
  definitions(const definitions&) = default;
  definitions(definitions&&) = default;
  definitions& operator=(const definitions&) = default;
  definitions& operator=(definitions&&) = default;
  virtual ~definitions() = default;

  /// `schema` is null when the arch is unknown.
  [[nodiscard]] virtual key_meaning meaning(std::string_view key, const schema_info* schema) const = 0;
  /// Whether some arch has this counter, or a metric file declared it.
  [[nodiscard]] virtual bool knows_counter(std::string_view name) const = 0;
  virtual void offer_keys(nearest_name& nearest) const = 0;
};

}  // namespace wavemeter::detail
