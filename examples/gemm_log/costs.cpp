#include "costs.hpp"

#include "metrics.hpp"
#include "types.hpp"

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/explain.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/expr/record.hpp>
#include <wavemeter/parse/formula.hpp>
#include <wavemeter/read/system.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace gemm {
namespace {

namespace wm = wavemeter;
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr std::string_view vector_rate = "valu.flops";
constexpr std::string_view memory_rate = "fabric.read_bandwidth";

/// The rate that the catalogue lacks. Only its peak is used, and only MI300 has the unit.
constexpr std::string_view own_rates = R"(format 1
metric gemm.flops_xf32 [GFLOP/s] "Rate of matrix operations on 32-bit floats with a shortened mantissa."
  = 0
  peak on mi300 = 1024 * clock.cu_rate
)";

cost cost_of(const shape& size, const variant& calls, const peaks& gpu) {
  const auto bytes_of = [&](std::size_t matrix) {
    return element_bytes(calls.types.at(matrix)).value_or(unknown);
  };
  const wm::record one{metrics::m = size.m,
                       metrics::n = size.n,
                       metrics::k = size.k,
                       metrics::batch = size.batch,
                       metrics::is_complex = is_complex(calls.types[0]),
                       metrics::reads_c = calls.reads_c,
                       metrics::a_bytes = bytes_of(0),
                       metrics::b_bytes = bytes_of(1),
                       metrics::c_bytes = bytes_of(2),
                       metrics::d_bytes = bytes_of(3),
                       metrics::peak_gflops = gpu.gflops(calls),
                       metrics::peak_gb_per_s = gpu.gb_per_s()};

  // One call's counts are exact in a double; their totals are not, so those are integers.
  const auto over_all = [&](double each) {
    return std::isnan(each) ? 0 : static_cast<total>(each) * calls.calls;
  };
  // Narrow types can end in the middle of a byte.
  const double bytes = std::ceil(wm::value_of(metrics::bytes, one));
  return {.calls = calls.calls,
          .flops = over_all(wm::value_of(metrics::flops, one)),
          .bytes = over_all(bytes),
          .has_all_bytes = !std::isnan(bytes),
          .least_us = wm::value_of(metrics::least_us, one) * static_cast<double>(calls.calls),
          .memory_bound_calls = over_all(wm::value_of(metrics::is_memory_bound, one))};
}

bool comes_first(const cost& a, const cost& b, ranking by) {
  const auto known_time = [](const cost& of) { return std::isnan(of.least_us) ? -1 : of.least_us; };
  if (by == ranking::time && known_time(a) != known_time(b)) return known_time(a) > known_time(b);
  const auto measure = by == ranking::calls   ? &cost::calls
                       : by == ranking::bytes ? &cost::bytes
                                              : &cost::flops;
  return std::pair{a.*measure, a.flops / a.calls} > std::pair{b.*measure, b.flops / b.calls};
}

}  // namespace

peaks::peaks(std::string_view model) {
  const wm::system_info system = wm::system_of_gpu(model);
  model_ = system.gpu_model;
  const wm::schema_info* schema = wm::find_schema(system.gpu_arch);
  if (schema == nullptr) return;
  std::vector<std::string> keys = rate_metrics();
  keys.insert(keys.end(), {std::string{vector_rate}, std::string{memory_rate}});
  wm::catalog rates = wm::catalog::builtin();
  rates.add_text(own_rates);
  for (const wm::explanation& metric : wm::explain(*schema, {.blocks = keys, .metrics = &rates})) {
    if (!metric.peak) continue;
    // Peaks depend on the system alone, so one dispatch without counters is enough.
    wm::any_recorder idle =
        wm::record_formulas(*schema, std::array{wm::runtime(metric.peak->formula)}, {.system = system});
    idle.commit();
    rates_.emplace(metric.metric.name, idle.results().values().front().value_or(unknown));
  }
}

double peaks::peak_of(std::string_view key) const {
  const auto peak = rates_.find(key);
  return peak == rates_.end() ? unknown : peak->second;
}

double peaks::gb_per_s() const { return peak_of(memory_rate); }

double peaks::gflops(const variant& calls) const {
  // Of two input types, the faster gives the time that cannot be beaten.
  const std::string_view a = rate_metric(calls.types[0], calls.types.back());
  const std::string_view b = rate_metric(calls.types[1], calls.types.back());
  if (a.empty() || b.empty()) return unknown;
  const double matrix_units = std::fmax(peak_of(a), peak_of(b));
  return a == "mfma.flops_f32" ? std::fmax(matrix_units, peak_of(vector_rate)) : matrix_units;
}

cost& cost::operator+=(const cost& more) {
  calls += more.calls;
  flops += more.flops;
  bytes += more.bytes;
  has_all_bytes = has_all_bytes && more.has_all_bytes;
  least_us += more.least_us;
  memory_bound_calls += more.memory_bound_calls;
  return *this;
}

double cost::intensity() const {
  return has_all_bytes && bytes > 0 ? static_cast<double>(flops) / static_cast<double>(bytes) : unknown;
}

std::string_view cost::bound() const {
  if (std::isnan(least_us)) return {};
  if (memory_bound_calls == 0) return "compute";
  return memory_bound_calls == calls ? "memory" : "mixed";
}

std::vector<ranked_shape> rank_shapes(const tally& counts, const peaks& gpu, ranking by) {
  std::vector<ranked_shape> ranked;
  for (const auto& [size, variants] : counts.shapes) {
    ranked.push_back({.size = size, .variants = &variants});
    for (const variant& calls : variants) ranked.back().sum += cost_of(size, calls, gpu);
  }
  std::ranges::sort(ranked, [by](const ranked_shape& a, const ranked_shape& b) {
    return comes_first(a.sum, b.sum, by) || (!comes_first(b.sum, a.sum, by) && a.size < b.size);
  });
  return ranked;
}

}  // namespace gemm
