#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/eval/summary.hpp>

#include <cstddef>

namespace wavemeter {

class catalog;

/// Which kernels get advice, and from which rules.
struct advise_options {
  /// How many of the hottest kernels; 0 means all.
  std::size_t listed = 5;
  averaging average = averaging::pooled;
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  execution run{};
};

/// Applies the catalogue's rules to each hot kernel. A rule without its counters stays silent.
advice advise(const selection& dispatches, const advise_options& options = {});

/// The same from a summary whose `blocks` had "advice", or were none. Its rules are those that it was
/// gathered with; options that name another `average` or other `metrics` are an error.
advice advise(const summary& gathered, const advise_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/advise.ipp>
#endif
