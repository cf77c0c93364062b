#include "costs.hpp"

#include "metrics.hpp"
#include "types.hpp"

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/evaluate.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/expr/record.hpp>
#include <wavemeter/read/system.hpp>

#include <algorithm>
#include <cmath>

namespace gemm {
namespace {

namespace wm = wavemeter;
constexpr double unknown = wm::detail::missing_value;
constexpr std::string_view vector_rate = "valu.flops";
constexpr std::string_view memory_rate = "fabric.read_bandwidth";

/// Peaks depend on the system alone, so a dispatch without counters is enough to have them worked out.
wm::any_profile idle_profile(wm::system_info system) {
  const wm::schema_info* schema = wm::find_schema(system.gpu_arch);
  return wm::any_profile{std::make_shared<const wm::detail::table>(
      wm::detail::table_parts{.launches = {.count = 1},
                              .source = std::make_shared<wm::detail::memory_source>(),
                              .system = std::move(system),
                              .schema = schema})};
}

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
  const double bytes = wm::value_of(metrics::bytes, one);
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
  const wm::any_profile gpu = idle_profile(wm::system_of_gpu(model));
  model_ = gpu.system().gpu_model;
  const wm::detail::catalog_model& catalog = model_of(wm::catalog::builtin());
  for (const wm::detail::definition& metric : catalog.entries) {
    if (!metric.key.starts_with("mfma.") && metric.key != vector_rate && metric.key != memory_rate) continue;
    if (const auto* peak = wm::detail::clause_for(metric.peaks, catalog.arch_of(gpu.schema()))) {
      rates_.emplace(metric.key, wm::evaluate(wm::any_formula{*peak}, gpu).value_or(unknown));
    }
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
  wavemeter::detail::sort_stably(
      ranked, [by](const ranked_shape& a, const ranked_shape& b) { return comes_first(a.sum, b.sum, by); });
  return ranked;
}

}  // namespace gemm
