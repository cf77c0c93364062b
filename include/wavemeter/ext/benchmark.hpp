#pragma once

// Needs Google Benchmark: link `wavemeter::benchmark`, or `benchmark::benchmark` yourself.

#include <wavemeter/eval/recorder.hpp>

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

namespace wavemeter {

/// A formula, and what Google Benchmark is to call it.
template <counter_schema Schema>
struct named_formula {
  std::string name;
  typed_formula<Schema> formula;
};

/// A recorder whose results become a benchmark's user counters: commit a dispatch an iteration, then
/// `publish`.
template <counter_schema Schema>
class benchmark_recorder : public recorder<Schema> {
 public:
  explicit benchmark_recorder(const std::vector<named_formula<Schema>>& metrics,
                              const recorder_options& options = {})
      : recorder<Schema>{formulas_in(metrics), options} {
    for (const named_formula<Schema>& metric : metrics) names_.push_back(metric.name);
  }

  /// Sets a counter for each metric; in a threaded benchmark it shows the mean over the threads. A metric
  /// without a value gets none, and the benchmark's label says why.
  void publish(::benchmark::State& state) {
    const std::vector<result> values = this->results().values();
    std::string missing;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i]) {
        state.counters[names_[i]] = ::benchmark::Counter{*values[i], ::benchmark::Counter::kAvgThreads};
      } else {
        missing += detail::concat(missing.empty() ? "" : "; ", names_[i], ": ", values[i].why());
      }
    }
    if (!missing.empty()) state.SetLabel(missing);
  }

 private:
  static std::vector<typed_formula<Schema>> formulas_in(const std::vector<named_formula<Schema>>& metrics) {
    std::vector<typed_formula<Schema>> formulas;
    formulas.reserve(metrics.size());
    for (const named_formula<Schema>& metric : metrics) formulas.push_back(metric.formula);
    return formulas;
  }

  std::vector<std::string> names_;
};

}  // namespace wavemeter
