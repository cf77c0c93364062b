#pragma once

// Needs Google Benchmark: link `wavemeter::benchmark`, or `benchmark::benchmark` yourself.

#include <wavemeter/eval/recorder.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <vector>

namespace wavemeter {

/// A formula, and what Google Benchmark is to call it.
template <counter_schema Schema>
struct named_formula {
  std::string name;
  typed_formula<Schema> formula;
};

namespace detail {

template <counter_schema Schema>
std::vector<typed_formula<Schema>> formulas_in(const std::vector<named_formula<Schema>>& metrics) {
  std::vector<typed_formula<Schema>> formulas;
  formulas.reserve(metrics.size());
  for (const named_formula<Schema>& metric : metrics) formulas.push_back(metric.formula);
  return formulas;
}

/// The label gets each reason and warning once.
template <counter_schema Schema>
void publish_counters(::benchmark::State& state, const std::vector<named_formula<Schema>>& metrics,
                      const summary& found) {
  const std::vector<result> values = found.values();
  std::vector<std::string> label = found.warnings();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i]) {
      state.counters[metrics[i].name] = ::benchmark::Counter{*values[i], ::benchmark::Counter::kAvgThreads};
    } else if (std::ranges::count(label, values[i].why()) == 0) {
      label.push_back(concat(metrics[i].name, ": ", values[i].why()));
    }
  }
  if (!label.empty()) state.SetLabel(join(label, "; "));
}

}  // namespace detail

/// A recorder whose results become a benchmark's user counters: commit a dispatch per iteration, then
/// `publish`.
template <counter_schema Schema>
class benchmark_recorder : public recorder<Schema> {
 public:
  explicit benchmark_recorder(const std::vector<named_formula<Schema>>& metrics,
                              const recorder_options& options = {})
      : recorder<Schema>{detail::formulas_in(metrics), options}, metrics_{metrics} {}

  /// Sets a counter for each metric; in a threaded benchmark it shows the mean over the threads. A metric
  /// without a value gets none, and the benchmark's label says why.
  void publish(::benchmark::State& state) { detail::publish_counters(state, metrics_, this->results()); }

 private:
  std::vector<named_formula<Schema>> metrics_;
};

}  // namespace wavemeter
