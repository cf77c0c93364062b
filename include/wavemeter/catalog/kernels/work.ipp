#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/arch/generated/rooflines.hpp>
#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/kernels/roofline_plan.hpp>
#include <wavemeter/catalog/work.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace wavemeter {
namespace detail {

/// The place of the series that is this column itself.
inline std::size_t series_of_column(const recording& plan, std::string_view name) {
  const graph& nodes = plan.code.nodes();
  for (std::size_t place = 0; place < plan.series().size(); ++place) {
    const node& source = nodes[plan.series()[place].source];
    if (source.code == op::name && folded_name(nodes.column_name(source)) == folded_name(name)) return place;
  }
  throw error{concat("the summary has no total of ", name, ": give its recorder the formula sum(", name, ')'),
              error_kind::usage};
}

/// Null if the arch's roofline is of instructions, whose ceilings are not those of a kernel's own operations.
inline const schema_info* schema_with_peaks(std::string_view arch) {
  const schema_info* const schema = find_schema(arch);
  return for_family_of(schema, rooflines).pipelines.front().types.empty() ? nullptr : schema;
}

/// Finds the ceilings that `work_options` name.
class work_ceilings {
 public:
  /// `options` must outlive this.
  explicit work_ceilings(const work_options& options)
      : options_{&options},
        schema_{schema_with_peaks(options.system.gpu_arch)},
        facts_{&for_family_of(schema_, rooflines)} {
    for (const auto& [name, rate] : options.measured) {
      const memory_level* level = find_level(name);
      const arithmetic_pipeline* pipeline = find_pipeline(name);
      if (level == nullptr && pipeline == nullptr)
        throw unknown("ceiling", name, concat(names_of(facts_->levels), ", ", names_of(facts_->pipelines)));
      if (!std::isfinite(rate) || rate <= 0)
        throw error{concat("the measured ceiling ", name, " is not a positive number"), error_kind::usage};
      const std::string_view ceiling = (level != nullptr ? level->resource : pipeline->resource).name;
      if (!measured_.emplace(ceiling, rate).second)
        throw error{concat("the ceiling ", ceiling, " is measured twice"), error_kind::usage};
    }
  }

  [[nodiscard]] ceiling memory() const {
    const memory_level* level =
        options_->level.empty() ? &facts_->levels.front() : find_level(options_->level);
    if (level == nullptr) throw unknown("memory level", options_->level, names_of(facts_->levels));
    ceiling limit = ceiling_of(level->resource);
    limit.mark = level->mark;
    return limit;
  }

  [[nodiscard]] const arithmetic_pipeline& pipeline_of(const kernel_work& kernel) const {
    const std::string& name = kernel.pipeline.empty() ? options_->pipeline : kernel.pipeline;
    const arithmetic_pipeline* pipeline = name.empty() ? &facts_->pipelines.front() : find_pipeline(name);
    if (pipeline == nullptr) throw unknown("pipeline or data type", name, names_of(facts_->pipelines));
    return *pipeline;
  }

  [[nodiscard]] ceiling ceiling_of(const roofline_resource& resource) const {
    const std::string name{resource.name};
    if (const auto own = measured_.find(resource.name); own != measured_.end())
      return {name, result{own->second}, true};
    const result rate = theoretical_rate(resource);
    if (rate) return {name, rate};
    return {name,
            result{missing_value,
                   make_remark(rate.cause(), concat("the ", name, " ceiling is unknown (", rate.why(),
                                                    "): give it as `measured`",
                                                    rate.cause() == missing_cause::unknown_spec
                                                        ? ", or complete `system`, as system_of_gpu does"
                                                        : ""))}};
  }

 private:
  static std::string names_of(const auto& resources) {
    std::vector<std::string> names;
    names.reserve(resources.size());
    for (const auto& each : resources) names.emplace_back(each.resource.name);
    return join(names, ", ");
  }

  static error unknown(std::string_view kind, std::string_view name, std::string_view known) {
    return error{concat("the roofline has no ", kind, " '", name, "'; it has ", known), error_kind::usage};
  }

  [[nodiscard]] const memory_level* find_level(std::string_view name) const {
    for (const memory_level& level : facts_->levels) {
      if (equal_ignoring_case(level.resource.name, name)) return &level;
    }
    return nullptr;
  }

  [[nodiscard]] const arithmetic_pipeline* find_pipeline(std::string_view name) const {
    const auto is_named = [&](std::string_view word) { return equal_ignoring_case(word, name); };
    for (const arithmetic_pipeline& pipeline : facts_->pipelines) {
      if (is_named(pipeline.resource.name) || std::ranges::any_of(split(pipeline.types, ' '), is_named))
        return &pipeline;
    }
    return nullptr;
  }

  [[nodiscard]] result theoretical_rate(const roofline_resource& resource) const {
    const system_info& system = options_->system;
    // Main memory's is a figure of the system. The others rest on what a unit of the arch does per cycle.
    if (schema_ == nullptr && &resource == &facts_->levels.front().resource) return hbm_bandwidth(system);
    if (schema_ == nullptr && system.gpu_arch.empty())
      return result{missing_value, make_remark(missing_cause::unknown_spec, "the system names no arch")};
    if (schema_ == nullptr)
      return result{missing_value,
                    make_remark(missing_cause::not_on_arch, "there are no figures for " + system.gpu_arch)};
    const catalog_model& model = model_of(catalog::builtin());
    const column_index no_columns;
    compiler code{{&no_columns, &system, schema_, &model}};
    return code.folded_value(theoretical_ceiling(code, model, resource.theoretical));
  }

  const work_options* options_;
  const schema_info* schema_;
  const roofline_facts* facts_;
  std::map<std::string_view, double> measured_;
};

inline result counted_figure(const kernel_work& kernel, const std::optional<double>& figure,
                             std::string_view what) {
  if (!figure)
    return result{missing_value, make_remark(missing_cause::not_collected,
                                             concat("the ", what, " are unknown for some launches or all"))};
  if (std::isfinite(*figure) && *figure >= 0) return result{*figure};
  throw error{concat("the ", what, " of ", kernel.name, " are negative or not finite"), error_kind::usage};
}

/// `if_zero` is why there is no value when the divisor is zero.
inline result quotient(const result& above, const result& below, std::string_view if_zero) {
  if (!above || !below) return above ? below : above;
  const double value = *above / *below;
  return std::isfinite(value)
             ? result{value}
             : result{missing_value, make_remark(missing_cause::no_value, std::string{if_zero})};
}

inline roofline_kernel place_work(const kernel_work& kernel, const ceiling& memory, const ceiling& compute) {
  const result operations = counted_figure(kernel, kernel.operations, "operations");
  const result bytes = counted_figure(kernel, kernel.bytes, "bytes");
  const result time = counted_figure(kernel, kernel.nanoseconds, "nanoseconds");
  constexpr std::string_view no_time = "the kernel took no time";
  const roofline_point point{quotient(operations, bytes, "the kernel moved no bytes"),
                             quotient(bytes, time, no_time)};
  roofline_kernel placed{
      .name = kernel.name, .performance = quotient(operations, time, no_time), .points = {point}};

  // What is not used needs no ceiling.
  const auto load_of = [](const result& rate, const ceiling& limit) {
    return rate && *rate == 0 ? rate : quotient(rate, limit.rate, "a ceiling is zero");
  };
  const result compute_load = load_of(placed.performance, compute);
  const result memory_load = load_of(point.bandwidth, memory);
  placed.percent_of_roof = compute_load ? memory_load : compute_load;
  if (!compute_load || !memory_load || *compute_load + *memory_load == 0) return placed;
  placed.memory_bound = *memory_load > *compute_load;
  set_bound(placed, placed.memory_bound ? memory : compute, std::max(*memory_load, *compute_load),
            "the counts or the pipeline may be wrong");
  return placed;
}

}  // namespace detail

WAVEMETER_INLINE std::vector<kernel_work> work_of(const summary& gathered, std::string_view operations,
                                                  std::string_view bytes) {
  std::vector<kernel_work> kernels;
  const detail::summary_data* data = data_of(gathered);
  if (data == nullptr) return kernels;
  const std::size_t of_operations = detail::series_of_column(data->plan(), operations);
  const std::size_t of_bytes = detail::series_of_column(data->plan(), bytes);
  const std::size_t of_time = detail::series_of_column(data->plan(), "Duration");
  for (const detail::kernel_summary& kernel : data->kernels) {
    const detail::stage_summary& sums = kernel.first_stage;
    const auto total = [&](std::size_t place) {
      const detail::moments& series = sums.series[place];
      return series.count == static_cast<double>(sums.dispatches) ? std::optional{series.sum} : std::nullopt;
    };
    if (sums.dispatches > 0)
      kernels.push_back({kernel.name, total(of_operations), total(of_bytes), total(of_time)});
  }
  return kernels;
}

WAVEMETER_INLINE roofline_model roofline_of_work(const std::vector<kernel_work>& kernels,
                                                 const work_options& options) {
  const detail::work_ceilings ceilings{options};
  roofline_model model{.memory = {ceilings.memory()}};
  std::vector<std::pair<double, roofline_kernel>> by_time;
  by_time.reserve(kernels.size());
  for (const kernel_work& kernel : kernels) {
    const detail::arithmetic_pipeline& pipeline = ceilings.pipeline_of(kernel);
    const ceiling compute = ceilings.ceiling_of(pipeline.resource);
    if (pipeline.is_integer) model.operation = "OP";
    if (compute.rate && std::ranges::count(model.compute, compute.name, &ceiling::name) == 0)
      model.compute.push_back(compute);
    by_time.emplace_back(kernel.nanoseconds.value_or(0),
                         detail::place_work(kernel, model.memory.front(), compute));
  }
  detail::sort_stably(by_time, [](const auto& a, const auto& b) { return a.first > b.first; });
  for (auto& [time, placed] : by_time) {
    placed.id = kernel_id{static_cast<std::uint32_t>(model.kernels.size())};
    model.kernels.push_back(std::move(placed));
  }
  return model;
}

}  // namespace wavemeter
