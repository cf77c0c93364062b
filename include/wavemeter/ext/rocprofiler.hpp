#pragma once

// Counters from the running process. Needs rocprofiler-sdk of ROCm 6.4 or 7.x: link `wavemeter::rocprofiler`,
// or the SDK yourself.

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/expr/typed_formula.hpp>
#include <wavemeter/ext/rocprofiler/meter.hpp>
#include <wavemeter/ext/rocprofiler/tool.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace wavemeter::rocprofiler {

/// What a tool collects, and what becomes of it.
struct tool_options {
  /// As for `record_panels`: ids, keys, groups, titles and "advice". None means everything.
  std::vector<std::string> blocks{};
  normalization per = normalization::per_kernel;
  averaging average = averaging::pooled;
  /// It is copied. Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  like_launches alike = like_launches::same_shape;
  /// Whether to count a kernel, by its demangled name; by default, all are.
  std::function<bool(std::string_view kernel)> kernels{};
  /// Called at the end of the process, once per model of GPU that ran kernels. By then, statics that were
  /// made after the runtime started are gone. By default, a report by kernel goes to stderr.
  std::function<void(const summary& found)> on_finish{};
  /// Told why nothing could be counted, or what `on_finish` threw. By default, that goes to stderr.
  std::function<void(std::string_view why)> on_failure{};
};

/// A whole tool, for `rocprofiler_configure` to return. Like launches take turns at the sets of counters, so
/// the program runs once.
inline rocprofiler_tool_configure_result_t* tool(rocprofiler_client_id_t* id,
                                                 tool_options options = {}) noexcept {
  if (id != nullptr) id->name = "wavemeter";
  // NOLINTNEXTLINE(cppcoreguidelines-owning-memory): it outlives the SDK's last call
  auto* const made = new (std::nothrow)
      detail::sdk::process_tool{std::move(options.on_finish), std::move(options.on_failure)};
  if (made == nullptr) return nullptr;
  rocprofiler_tool_configure_result_t* const result = made->configure([&] {
    return detail::sdk::request{
        .options = {.blocks = options.blocks, .per = options.per, .average = options.average},
        .metrics = options.metrics != nullptr ? *options.metrics : catalog::builtin(),
        .kernels = options.kernels,
        .alike = options.alike};
  });
  if (result == nullptr) delete made;
  return result;
}

/// How `measure` counts.
struct measure_options {
  normalization per = normalization::per_kernel;
  averaging average = averaging::pooled;
  /// Null means the built-in catalogue.
  const catalog* metrics = nullptr;
  /// Whether to count a kernel, by its demangled name; by default, all are.
  std::function<bool(std::string_view kernel)> kernels{};
  /// How long to wait for a kernel that is still running after the last run.
  std::chrono::milliseconds patience = std::chrono::minutes{1};
};

}  // namespace wavemeter::rocprofiler

namespace wavemeter::detail::sdk {

inline summary measure(request asked, const std::function<void()>& body,
                       const rocprofiler::measure_options& options) {
  asked.options.per = options.per;
  asked.options.average = options.average;
  if (options.metrics != nullptr) asked.metrics = *options.metrics;
  asked.kernels = options.kernels;
  return meter::of_process().measure(asked, body, options.patience);
}

}  // namespace wavemeter::detail::sdk

namespace wavemeter::rocprofiler {

/// Runs `body` once per pass that the formulas need, and gives their `values()` over the kernels that it
/// launches. Where nothing can be counted, `body` runs once and the values say why.
template <counter_schema Schema>
summary measure(const std::vector<typed_formula<Schema>>& formulas, const std::function<void()>& body,
                const measure_options& options = {}) {
  std::vector<any_formula> untyped;
  untyped.reserve(formulas.size());
  for (const typed_formula<Schema>& formula : formulas) untyped.push_back(formula.untyped());
  return detail::sdk::measure({.formulas = std::move(untyped), .only_on = &Schema::info}, body, options);
}

/// The same for panels and "advice", on any arch. The result goes to `to_report`, `roofline` and `advise`.
inline summary measure_panels(std::vector<std::string> blocks, const std::function<void()>& body,
                              const measure_options& options = {}) {
  return detail::sdk::measure({.options = {.blocks = std::move(blocks)}}, body, options);
}

}  // namespace wavemeter::rocprofiler

/// Put this in one file of a program that calls `measure`, so that the SDK finds it before the runtime
/// starts.
#define WAVEMETER_ENABLE_MEASURE                                                                  \
  extern "C" __attribute__((visibility("default"))) rocprofiler_tool_configure_result_t*          \
  rocprofiler_configure(std::uint32_t, const char*, std::uint32_t, rocprofiler_client_id_t* id) { \
    id->name = "wavemeter";                                                                       \
    return ::wavemeter::detail::sdk::meter::of_process().configure();                             \
  }                                                                                               \
  static_assert(true, "asks for a semicolon")
