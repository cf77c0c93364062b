#pragma once

#include <wavemeter/core/text.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <string>
#include <string_view>

// The messages that loading a metric file and compiling a formula have in common.

namespace wavemeter::detail {

inline constexpr std::string_view quantile_rule =
    "the second argument of QUANTILE must be a constant from 0 to 1";

inline std::string unknown_variable_fault(std::string_view name) {
  nearest_name nearest{concat('$', name)};
  for (const spec_field& field : spec_fields) nearest.consider(concat('$', field.name));
  for (const std::string_view variable : derived_variables) nearest.consider(concat('$', variable));
  return concat("unknown variable $", name, nearest.suggestion());
}

inline std::string subscript_fault(const counter_info& counter, std::string_view arch) {
  if (counter.instances == 0) return concat(counter.name, " has no instances to subscript");
  return concat(counter.name, " has instances 0 to ", counter.instances - 1, " on ", arch);
}

/// Offers the schema's counters in the form, plain or summed, that the misspelt name has.
inline void offer_counters(const schema_info& schema, std::string_view misspelt, nearest_name& nearest) {
  const std::string_view suffix = misspelt.ends_with(sum_suffix) ? sum_suffix : "";
  for (const counter_info& counter : schema.counters) nearest.consider(concat(counter.name, suffix));
  for (const launch_field& field : launch_fields) nearest.consider(field.name);
}

inline std::string figure_fault(std::string_view key) {
  return concat(key, " is a figure: a value per kernel, which `advise` shows and only rules can use");
}

}  // namespace wavemeter::detail
