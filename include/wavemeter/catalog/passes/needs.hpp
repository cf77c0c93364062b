#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/expr/definitions.hpp>
#include <wavemeter/expr/postfix.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace wavemeter::detail {

/// A counter or a derived name, as the schema spells it, and which of its instances.
struct counter_use {
  std::string name{};
  int subscript = no_subscript;

  friend bool operator==(const counter_use&, const counter_use&) = default;
};

/// What must be collected for a formula to have a value.
struct formula_needs {
  /// In order of first use. None if the formula is lost.
  std::vector<counter_use> counters{};
  /// Set if it can have no value: the counter that it lacks, or one without a name if it is not on the arch.
  std::optional<counter_use> lacks{};
  /// Set if what can be collected decides it, as in a test against `None`.
  std::optional<bool> truth{};
};

/// Follows formulas as the compiler will, given that only some counters can be collected: a stand-in takes
/// the place of a lost formula, and a test against `None` picks its branch.
class needs_finder {
 public:
  needs_finder(const definitions& keys, const schema_info& schema, normalization per,
               std::function<bool(const counter_use&)> can_collect)
      : keys_{&keys}, schema_{&schema}, per_{per}, can_collect_{std::move(can_collect)} {}

  /// The counters of `$denom` are left to `of_divisor`, since all metrics share them.
  formula_needs of_formula(const postfix& formula) { return walk(formula, each_channel, false); }
  formula_needs of_key(std::string_view key) { return expand(key, each_channel, false); }
  formula_needs of_divisor();

 private:
  /// With `hardware_only`, a derived name counts as lacking.
  formula_needs walk(const postfix& formula, int channel, bool hardware_only);
  formula_needs leaf(const instruction& at, int channel, bool hardware_only);
  formula_needs expand(std::string_view key, int channel, bool hardware_only);

  const definitions* keys_;
  const schema_info* schema_;
  normalization per_;
  std::function<bool(const counter_use&)> can_collect_;
  std::map<std::tuple<const postfix*, int, bool>, formula_needs> expanded_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/passes/needs.ipp>
#endif
