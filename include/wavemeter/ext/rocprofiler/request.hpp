#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/passes/planner.hpp>
#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/data/multiplexing.hpp>
#include <wavemeter/eval/compile/program_builder.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace wavemeter::detail::sdk {

/// What is to be collected, on whichever GPU turns out to run kernels.
struct request {
  /// Empty for panels.
  std::optional<std::vector<any_formula>> formulas{};
  /// The arch that typed formulas are for.
  const schema_info* only_on = nullptr;
  /// Its `metrics` is not read.
  analyze_options options{};
  catalog metrics = catalog::builtin();
  std::function<bool(std::string_view kernel)> kernels{};
  /// Empty when the work is run once per set.
  std::optional<like_launches> alike{};

  [[nodiscard]] pass_plan plan(const schema_info& schema,
                               const std::function<bool(std::string_view)>& can_collect) const {
    if (formulas && formulas->empty()) return {};
    return plan_within(schema, {.blocks = options.blocks, .per = options.per, .metrics = &metrics},
                       formulas ? std::span{*formulas} : std::span<const any_formula>{}, can_collect);
  }

  [[nodiscard]] std::shared_ptr<const recording> compile(const column_index& columns,
                                                         const system_info& system,
                                                         const schema_info* schema) const {
    const compile_context names{&columns, &system, schema, &model_of(metrics), options.per, options.average};
    if (formulas) return compile_recording(*formulas, names);
    analyze_options with_metrics = options;
    with_metrics.metrics = &metrics;
    return panel_recording(names, with_metrics);
  }

  /// Rows exist only on an arch, so this takes the last that has them. Throws for a mistake on all.
  [[nodiscard]] std::shared_ptr<const recording> compile_without_gpu() const {
    const auto archs = only_on != nullptr ? std::span{&only_on, 1} : gpu_schemas();
    std::exception_ptr first_fault;
    for (std::size_t i = archs.size(); i-- > 0;) {
      try {
        return compile({}, {}, archs[i]);
      } catch (const error&) {
        if (!first_fault) first_fault = std::current_exception();
      }
    }
    std::rethrow_exception(first_fault);
  }

  /// A summary of no dispatches, which says why.
  [[nodiscard]] summary nothing(const std::string& cause) const {
    const column_index no_columns;
    const system_info no_system;
    std::shared_ptr<const recording> blank = compile_without_gpu();
    if (formulas) {
      program_builder code{{.columns = &no_columns, .system = &no_system}};
      for (std::size_t i = 0; i < formulas->size(); ++i)
        code.add(code.nodes().missing(missing_cause::not_collected, cause));
      blank = std::make_shared<const recording>(std::move(code).finish(), blank->request, std::string{});
    }
    summary_data data{blank};
    data.warnings.insert(cause);
    return summary{std::move(data)};
  }
};

}  // namespace wavemeter::detail::sdk
