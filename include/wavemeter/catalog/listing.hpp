#pragma once

#include <wavemeter/catalog/statistic.hpp>
#include <wavemeter/core/config.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <string>
#include <vector>

namespace wavemeter {

class catalog;

/// Which metrics to list.
struct listing_options {
  /// As in `analyze_options`; none means everything.
  std::vector<std::string> blocks{};
  /// Names the units.
  normalization per = normalization::per_kernel;
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
};

/// A panel, a table or a row, as its id says: "17", "17.1" or "17.1.2". Only rows have the other fields. A
/// row that repeats for each channel is listed once per key, under an id such as "18.2.N".
struct listed_metric {
  std::string id{};
  std::string name{};
  std::string key{};
  std::string unit{};
  std::string description{};
  /// False for a row that keeps its number although the arch cannot compute it.
  bool available = true;
  direction better = direction::neither;
};

/// What a report on this arch holds, in its order. No profile is needed.
std::vector<listed_metric> list_metrics(const schema_info& schema, const listing_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/explain/listing.ipp>
#endif
