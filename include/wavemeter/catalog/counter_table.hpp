#pragma once

#include <wavemeter/catalog/report.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/data/row_set.hpp>
#include <wavemeter/data/table.hpp>

#include <span>

namespace wavemeter::detail {

/// Someone who picked a few counters by hand wants to see them, whether or not a metric uses them. If the
/// profile has so few, this lists them after the report's system table. `groups` are the report's.
void add_counter_table(report& into, const table& data, std::span<const row_set> groups,
                       const execution& how);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/counter_table.ipp>
#endif
