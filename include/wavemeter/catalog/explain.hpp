#pragma once

#include <wavemeter/core/execution.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wavemeter {

class catalog;

/// Which metrics to explain, and how their values are worked out.
struct explain_options {
  /// As in `analyze_options`; none means everything. The key of a `let`, or `key[channel]`, will do too.
  std::vector<std::string> blocks{};
  normalization per = normalization::per_kernel;
  averaging average = averaging::pooled;
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  execution run{};
};

/// A name that takes part in a metric.
struct explained_term {
  std::string name{};
  /// On one line; empty for a counter or a field.
  std::string formula{};
  /// Its average over the dispatches, or why it has none. Empty without a profile.
  std::optional<result> value{};
};

/// Where a metric's value comes from.
struct explanation {
  /// Its key and formula. The formula is empty when the metric is not on the arch.
  explained_term metric{};
  std::string unit{};
  std::string description{};
  /// The archs that all this is true of.
  std::vector<std::string> archs{};
  /// The rows that show it, such as "17.1.2 Hit Rate".
  std::vector<std::string> rows{};
  std::optional<explained_term> peak{};
  /// The keys that the formula and the peak use, directly or not.
  std::vector<explained_term> steps{};
  /// The hardware counters that it needs.
  std::vector<explained_term> counters{};
  /// The launch and system fields that it reads.
  std::vector<explained_term> fields{};
};

/// The definitions on one arch, one per metric.
std::vector<explanation> explain(const schema_info& schema, const explain_options& options);

/// The definitions on the profile's arch, with the value of every term.
std::vector<explanation> explain(const selection& dispatches, const explain_options& options);

/// Each different definition that the archs have. The blocks must be keys, as ids differ between archs.
std::vector<explanation> explain(const explain_options& options);

namespace detail {

/// The definitions on an arch, which may be unknown, of what the blocks select, unless `with_blocks` is
/// false, and of more metrics and figures by their keys. A figure has no steps.
std::vector<explanation> definitions_of(const schema_info* schema, const explain_options& options,
                                        bool with_blocks, std::span<const std::string> keys);

}  // namespace detail

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/explain/explain.ipp>
#endif
