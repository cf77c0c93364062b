#pragma once

// What a job will read, told before the profile is loaded: see `load_options::needs`.

#include <wavemeter/catalog/analyze_options.hpp>
#include <wavemeter/data/counter_needs.hpp>
#include <wavemeter/expr/any_formula.hpp>

#include <span>
#include <string_view>

namespace wavemeter {

/// What `analyze` can read on an arch, or on any if `arch` is empty. The block "advice" stands for `advise`,
/// and `take_survey` needs that block too.
counter_needs needs_of(const analyze_options& options, std::string_view arch);

/// The same for `evaluate_all`. Null means the built-in catalogue.
counter_needs needs_of(std::span<const any_formula> formulas, std::string_view arch,
                       const catalog* metrics = nullptr);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/needs_of.ipp>
#endif
