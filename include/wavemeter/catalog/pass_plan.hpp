#pragma once

#include <wavemeter/core/units.hpp>

#include <string>
#include <vector>

namespace wavemeter {

class catalog;

/// What a profile is going to be asked for.
struct plan_options {
  /// As in `analyze_options`, and "advice" for all that the rules read. None means everything.
  std::vector<std::string> blocks{};
  /// Its divisor's counter is collected too.
  normalization per = normalization::per_kernel;
  /// The GPU's L2 channels, for per-channel metrics; 0 means the most that the arch has.
  unsigned channels = 0;
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  /// The version of ROCm that will collect, as `rocm_release_of` takes it. Empty means 7.0 or later.
  std::string rocm{};
};

/// One counter in one pass. Its total and its channels together take one slot.
struct planned_counter {
  /// As the schema names it.
  std::string name{};
  /// Whether the sum over all its instances is wanted.
  bool total = false;
  /// The L2 channels that are wanted one by one, ascending.
  std::vector<unsigned> channels{};
  /// No hardware counter, but a name that only ROCm's own definitions give. It is alone in its pass.
  bool derived = false;
};

/// A metric or a rule that was asked for, and that the plan cannot give.
struct lost_metric {
  std::string key{};
  /// The first counter that it needs and cannot have.
  std::string counter{};
  /// Such as "ROCm 6.3 cannot select single L2 channels".
  std::string why{};
};

/// Which counters to collect in each run of a program.
struct pass_plan {
  std::string arch{};
  std::vector<std::vector<planned_counter>> passes{};
  /// The keys of the metrics that will combine counters from different passes.
  std::vector<std::string> split{};
  std::vector<lost_metric> lost{};
  /// The keys of the metrics that were asked for, and that have no formula on this arch.
  std::vector<std::string> not_on_arch{};
  /// The release that it was made for, such as "7.0".
  std::string rocm{};
};

}  // namespace wavemeter
