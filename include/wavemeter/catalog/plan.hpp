#pragma once

#include <wavemeter/core/config.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/schema/schema_info.hpp>

#include <string>
#include <vector>

namespace wavemeter {

class catalog;

/// What a profile is going to be asked for.
struct plan_options {
  /// As in `analyze_options`; none means everything.
  std::vector<std::string> blocks{};
  /// Its divisor's counter is collected too.
  normalization per = normalization::per_kernel;
  /// The GPU's L2 channels, for per-channel metrics; 0 means the most that the arch has.
  unsigned channels = 0;
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
};

/// One counter in one pass. Its total and its channels together take one slot.
struct planned_counter {
  /// As the schema names it.
  std::string name{};
  /// Whether the sum over all its instances is wanted.
  bool total = false;
  /// The L2 channels that are wanted one by one, ascending.
  std::vector<unsigned> channels{};
};

/// Which counters to collect in each run of a program.
struct pass_plan {
  std::string arch{};
  std::vector<std::vector<planned_counter>> passes{};
  /// The keys of the metrics that will combine counters from different passes.
  std::vector<std::string> split{};
};

/// The fewest passes that collect what the metrics need. A metric's counters share a pass where that adds
/// none.
pass_plan plan_passes(const schema_info& schema, const plan_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/plan.ipp>
#endif
