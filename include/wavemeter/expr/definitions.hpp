#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/expr/postfix.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// What a key stands for on one arch.
struct key_meaning {
  bool known = false;
  /// Null when the key is not on this arch, or depends on an arch that is unknown.
  const postfix* formula = nullptr;
  /// A metric keeps its own pass; a `let` follows the formula that uses it.
  bool is_metric = false;
  bool per_channel = false;
  /// Whether `definitions::extras` has anything for it.
  bool has_extras = false;
  /// May hold `$denom`.
  std::string_view unit{};
};

/// What has to be said of a value: a note beside it, or a warning in its report.
struct caution {
  std::string text{};
  bool is_warning = false;
};

using caution_list = std::vector<const caution*>;

/// What a key has besides its formula, on one arch.
struct key_extras {
  caution_list cautions{};
  /// For a profile that lacks what the formula reads; the first that it can give is taken.
  std::vector<std::pair<const postfix*, caution_list>> stand_ins{};
};

/// A check of one counter's values, made whenever a formula reads that counter.
struct doubt_spec {
  std::string counter{};
  /// `$counters` stands for the counters in doubt, and `$value` for the value of `shown`.
  std::string text{};
  postfix condition{};
  postfix shown{};
};

class definitions;

/// What names meant in release 1.0.0.
struct first_release_names {
  std::shared_ptr<const definitions> keys;
  const schema_info* schema;
};

/// Where a catalogue's formulas come from, which lets a stored summary outlive them.
struct catalog_lineage {
  /// A hash of the built-in formulas; 0 for a catalogue without them.
  std::uint64_t edition = 0;
  std::vector<std::shared_ptr<const source_text>> added_files{};
  /// Reads the same files on top of the built-in ones of release 1.0.0. Null without built-in ones.
  first_release_names (*first_release)(const catalog_lineage& lineage, std::string_view arch) = nullptr;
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

  catalog_lineage lineage;
  std::vector<doubt_spec> doubts;

  /// `schema` is null when the arch is unknown.
  [[nodiscard]] virtual key_meaning meaning(std::string_view key, const schema_info* schema) const = 0;
  [[nodiscard]] virtual key_extras extras(std::string_view key, const schema_info* schema) const = 0;

  /// Whether some arch has this counter, or a metric file declared it.
  [[nodiscard]] virtual bool knows_counter(std::string_view name) const = 0;
  /// Whether the key is that of a value per kernel, which no formula over dispatches can use.
  [[nodiscard]] virtual bool is_figure(std::string_view /*key*/) const { return false; }
  virtual void offer_keys(nearest_name& nearest) const = 0;
};

}  // namespace wavemeter::detail
