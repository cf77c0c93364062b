#pragma once

#include <wavemeter/arch/system_check.hpp>
#include <wavemeter/schema/schema.hpp>
#include <wavemeter/schema/system_figures.hpp>

#include <cstddef>

namespace wavemeter {

/// The numbers of `system`, for formulas over `Schema`. A system of another arch is an error.
template <counter_schema Schema>
system_figures figures_of(const system_info& system) {
  detail::require_system_of(Schema::info, system);
  system_figures figures;
  for (std::size_t i = 0; i < detail::spec_fields.size(); ++i)
    figures.*detail::figure_members[i] =
        (system.*detail::spec_fields[i].member).value_or(detail::missing_value);
  return figures;
}

}  // namespace wavemeter
