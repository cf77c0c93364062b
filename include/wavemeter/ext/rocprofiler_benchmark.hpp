#pragma once

// Needs both rocprofiler-sdk and Google Benchmark: link `wavemeter::rocprofiler` and `wavemeter::benchmark`.

#include <wavemeter/ext/benchmark.hpp>
#include <wavemeter/ext/rocprofiler.hpp>

#include <functional>
#include <vector>

namespace wavemeter::rocprofiler {

/// Measures `body`, and makes the metrics the benchmark's user counters. Call it after the timed loop, since
/// counting slows launches down. A metric without a value gets no counter, and the label says why.
template <counter_schema Schema>
summary measure(::benchmark::State& state, const std::vector<named_formula<Schema>>& metrics,
                const std::function<void()>& body, const measure_options& options = {}) {
  summary found = measure<Schema>(detail::formulas_in(metrics), body, options);
  detail::publish_counters(state, metrics, found);
  return found;
}

}  // namespace wavemeter::rocprofiler
