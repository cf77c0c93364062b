#pragma once

#include <wavemeter/catalog/catalog.hpp>
#include <wavemeter/catalog/per_kernel.hpp>
#include <wavemeter/catalog/roofline.hpp>

#include <algorithm>
#include <optional>
#include <utility>

namespace wavemeter {
namespace detail {

/// Where a ceiling comes from, and what runs against it.
struct roofline_resource {
  std::string_view name;
  /// The key of a dispatch's bytes or operations.
  std::string_view work;
  /// The column of roofline.csv.
  std::string_view measured;
  /// The metric whose peak is the theoretical ceiling.
  std::string_view theoretical;
  /// For a pipeline: the data types that name it.
  std::array<std::string_view, 2> types{};

  [[nodiscard]] constexpr bool is_matrix() const { return name.starts_with("MFMA"); }
  [[nodiscard]] constexpr bool is_integer() const { return types[0].starts_with('I'); }
};

inline constexpr std::array<roofline_resource, 4> memory_levels{{
    {"HBM", "roofline.hbm_bytes", "HBMBw", "fabric.read_bandwidth"},
    {"L2", "roofline.l2_bytes", "L2Bw", "l2.bandwidth"},
    {"L1", "roofline.l1_bytes", "L1Bw", "vl1d.bandwidth"},
    {"LDS", "roofline.lds_bytes", "LDSBw", "lds.bandwidth"},
}};

inline constexpr std::array<roofline_resource, 11> arithmetic_pipelines{{
    {"VALU F32", "valu.ops_f32", "FP32Flops", "valu.flops", {"FP32"}},
    {"VALU F16", "valu.ops_f16", "FP16Flops", "valu.flops", {"FP16"}},
    {"VALU F64", "valu.ops_f64", "FP64Flops", "valu.flops", {"FP64"}},
    {"VALU Int", "valu.integer_ops", "I32Ops", "valu.iops", {"I32", "I64"}},
    {"MFMA F6F4", "mfma.ops_f6f4", "MFMAF6F4Flops", "mfma.flops_f6f4", {"FP4", "FP6"}},
    {"MFMA F8", "mfma.ops_f8", "MFMAF8Flops", "mfma.flops_f8", {"FP8"}},
    {"MFMA BF16", "mfma.ops_bf16", "MFMABF16Flops", "mfma.flops_bf16", {"BF16"}},
    {"MFMA F16", "mfma.ops_f16", "MFMAF16Flops", "mfma.flops_f16", {"FP16"}},
    {"MFMA F32", "mfma.ops_f32", "MFMAF32Flops", "mfma.flops_f32", {"FP32"}},
    {"MFMA F64", "mfma.ops_f64", "MFMAF64Flops", "mfma.flops_f64", {"FP64"}},
    {"MFMA I8", "mfma.ops_i8", "MFMAI8Ops", "mfma.iops_i8", {"I8"}},
}};

/// Compiles what a roofline needs into one program, and reads the model out of its values.
class roofline_builder {
 public:
  roofline_builder(const selection& dispatches, const roofline_options& options)
      : dispatches_{&dispatches},
        options_{&options},
        model_{&model_or_builtin(options.metrics)},
        compiled_{compiler_for(dispatches.profile(), *model_, options.average)} {}

  roofline_model build() {
    compile();
    const any_profile& profile = dispatches_->profile();
    const std::vector<kernel_rows> kernels = hottest_kernels(*dispatches_, 0);
    const auto values = evaluate_per_kernel(compiled_, outputs_, profile, kernels, options_->run);
    roofline_model out{.operation = counts_integers_ ? "OP" : "FLOP"};
    if (kernels.empty()) return out;

    for (probe& level : levels_) out.memory.push_back(level.limit = ceiling_of(level, values.front()));
    for (probe& pipeline : pipelines_) pipeline.limit = ceiling_of(pipeline, values.front());
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      roofline_kernel& kernel = out.kernels.emplace_back(place(values[i]));
      kernel.id = kernels[i].id;
      kernel.name = profile.kernel_names()[kernel.id.value];
    }
    // Kernels without arithmetic still get a flat roof: the first pipeline's.
    if (std::none_of(pipelines_.begin(), pipelines_.end(), [](const probe& each) { return each.listed; }))
      pipelines_.front().listed = true;
    for (const probe& pipeline : pipelines_) {
      if (pipeline.listed && pipeline.limit.rate) out.compute.push_back(pipeline.limit);
    }
    return out;
  }

 private:
  /// A resource, and where its values are among the outputs.
  struct probe {
    const roofline_resource* resource = nullptr;
    std::size_t rate = 0;
    std::size_t peak = 0;
    std::size_t intensity = 0;
    ceiling limit{};
    bool listed = false;
  };

  [[nodiscard]] bool is_named(const roofline_resource& pipeline) const {
    const std::vector<std::string>& named = options_->data_types;
    return std::find_first_of(named.begin(), named.end(), pipeline.types.begin(), pipeline.types.end()) !=
           named.end();
  }

  std::size_t output(node_id value) {
    outputs_.push_back(compiled_.average(value));
    return outputs_.size() - 1;
  }

  std::size_t ratio(node_id above, node_id below) {
    return output(compiled_.nodes().apply(op::divide, above, below));
  }

  probe probe_for(const roofline_resource& resource) {
    const definition* metric = model_->find(resource.theoretical);
    const arch_set arch = model_->arch_of(dispatches_->profile().schema());
    const postfix* peak = metric != nullptr ? clause_for(metric->peaks, arch) : nullptr;
    return {.resource = &resource,
            .rate = ratio(compiled_.compile_key(resource.work), compiled_.compile_key("kernel.duration")),
            .peak = output(peak != nullptr
                               ? compiled_.compile(*peak)
                               : compiled_.nodes().missing(missing_cause::not_on_arch, "not on this arch"))};
  }

  void compile() {
    node_id operations = compiled_.compile_key("roofline.flops");
    for (const roofline_resource& pipeline : arithmetic_pipelines) {
      pipelines_.push_back(probe_for(pipeline));
      pipelines_.back().listed = is_named(pipeline);
      if (!pipeline.is_integer() || !is_named(pipeline)) continue;
      operations = compiled_.nodes().apply(op::add, operations, compiled_.compile_key(pipeline.work));
      counts_integers_ = true;
    }
    performance_ = ratio(operations, compiled_.compile_key("kernel.duration"));
    for (const roofline_resource& level : memory_levels) {
      levels_.push_back(probe_for(level));
      levels_.back().intensity = ratio(operations, compiled_.compile_key(level.work));
    }
  }

  /// The row of roofline.csv for the first selected dispatch's GPU, else its first row, else null.
  [[nodiscard]] const measured_ceilings* measured_device() const {
    const table& data = table_of(dispatches_->profile());
    row_index first = 0;
    rows_of(*dispatches_).copy(0, {&first, 1});
    for (const measured_ceilings& device : data.ceilings()) {
      if (device.device == data.gpu(first).value) return &device;
    }
    return data.ceilings().empty() ? nullptr : &data.ceilings().front();
  }

  [[nodiscard]] ceiling ceiling_of(const probe& of, const std::vector<result>& values) const {
    const std::string name{of.resource->name};
    if (const measured_ceilings* device = measured_device()) {
      // The benchmark writes 0 for what it did not run.
      const auto found = device->values.find(of.resource->measured);
      if (found != device->values.end() && found->second > 0) return {name, result{found->second}, true};
    }
    return {name, values[of.peak], false};
  }

  /// How much of its ceiling a resource is used, from 0 to 1, or why that is unknown.
  static result load_of(const probe& of, const std::vector<result>& values) {
    const result& rate = values[of.rate];
    if (!rate || *rate == 0) return rate;
    return of.limit.rate ? result{*rate / *of.limit.rate} : of.limit.rate;
  }

  /// A unit works on one precision at a time, so their loads add up. The heaviest names the ceiling. Integer
  /// work stands apart, since the points do not count it.
  std::pair<double, std::string_view> unit_load(bool matrix, bool integer,
                                                const std::vector<result>& values) {
    constexpr double least_listed_share = 0.05;
    std::pair<double, std::string_view> unit{0, {}};
    double heaviest = 0;
    for (probe& pipeline : pipelines_) {
      const double load = load_of(pipeline, values).value_or(0);
      if (pipeline.resource->is_matrix() != matrix || pipeline.resource->is_integer() != integer || load <= 0)
        continue;
      unit.first += load;
      if (load > heaviest) unit.second = pipeline.resource->name;
      heaviest = std::max(heaviest, load);
      if (options_->data_types.empty() && !integer &&
          *values[pipeline.rate] >= least_listed_share * *values[performance_])
        pipeline.listed = true;
    }
    return unit;
  }

  roofline_kernel place(const std::vector<result>& values) {
    roofline_kernel kernel{.performance = values[performance_]};
    for (const probe& level : levels_) kernel.points.push_back({values[level.intensity], values[level.rate]});

    // Without both the arithmetic and the traffic to memory, either could be the bound.
    for (const result& needed :
         {kernel.performance, load_of(levels_.front(), values), pipelines_.front().limit.rate}) {
      kernel.percent_of_roof = needed;
      if (!needed) return kernel;
    }
    auto nearest = std::max({unit_load(false, false, values), unit_load(true, false, values),
                             unit_load(false, true, values), unit_load(true, true, values)});
    for (const probe& level : levels_) {
      const double load = load_of(level, values).value_or(0);
      if (load <= nearest.first) continue;
      nearest = {load, level.resource->name};
      kernel.memory_bound = true;
    }
    kernel.bound = nearest.second;
    kernel.percent_of_roof = result{100 * nearest.first};
    return kernel;
  }

  const selection* dispatches_;
  const roofline_options* options_;
  const catalog_model* model_;
  compiler compiled_;
  std::vector<node_id> outputs_;
  std::vector<probe> levels_;
  std::vector<probe> pipelines_;
  std::size_t performance_ = 0;
  bool counts_integers_ = false;
};

inline void fill_roofline_table(report_table& table, const roofline_model& model) {
  table.columns = {{.title = "Performance", .unit = concat('G', model.operation, "/s")}};
  for (const ceiling& level : model.memory)
    table.columns.push_back({.title = level.name + " Intensity", .unit = model.operation + "/byte"});
  table.columns.push_back({.title = "Pct of Roof", .unit = "%"});
  table.columns.push_back({.title = "Bound"});
  table.grouped = false;
  table.rows.clear();
  table.values.clear();
  for (const roofline_kernel& kernel : model.kernels) {
    report_row row{.id = concat(table.id, '.', kernel.id.value), .name = kernel.name};
    row.text.resize(table.columns.size());
    row.text.back() = kernel.bound;
    table.rows.push_back(std::move(row));
    table.values.push_back(kernel.performance);
    for (const roofline_point& point : kernel.points) table.values.push_back(point.intensity);
    table.values.push_back(kernel.percent_of_roof);
    table.values.push_back(kernel.percent_of_roof ? result{} : kernel.percent_of_roof);
  }
}

/// `roofline.flops` does without these counters, which deserves a word.
inline void warn_of_uncounted_operations(report& into, const table& data) {
  const auto is_placed = [](const roofline_kernel& kernel) { return kernel.performance.has_value(); };
  if (data.schema() == nullptr || std::ranges::none_of(into.roofline->kernels, is_placed)) return;
  for (const std::string_view counter : {"SQ_INSTS_VALU_MFMA_MOPS_F8", "SQ_INSTS_VALU_MFMA_MOPS_F6F4"}) {
    if (find_counter(*data.schema(), counter) == nullptr || data.columns().mentions(counter)) continue;
    into.warnings.push_back(
        concat("the roofline leaves out matrix operations below 16 bits: ", counter, " was not collected"));
    return;
  }
}

WAVEMETER_INLINE void add_roofline(report& into, const selection& dispatches,
                                   const roofline_options& options) {
  for (report_table& table : into.tables) {
    if (table.style != table_style::roofline) continue;
    if (!into.roofline) into.roofline = roofline(dispatches, options);
    fill_roofline_table(table, *into.roofline);
  }
  if (into.roofline) warn_of_uncounted_operations(into, table_of(dispatches.profile()));
}

}  // namespace detail

WAVEMETER_INLINE roofline_model roofline(const selection& dispatches, const roofline_options& options) {
  const auto& known = detail::roofline_data_types;
  for (const std::string& type : options.data_types) {
    if (std::find(known.begin(), known.end(), type) == known.end())
      throw error{detail::concat("the roofline has no data type ", type), error_kind::usage};
  }
  return detail::roofline_builder{dispatches, options}.build();
}

}  // namespace wavemeter
