#pragma once

#include <wavemeter/eval/multiplex/multiplexer.hpp>
#include <wavemeter/ext/rocprofiler/gpu.hpp>
#include <wavemeter/ext/rocprofiler/request.hpp>
#include <wavemeter/read/machine/register_counts.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace wavemeter::detail::sdk {

struct kernel_symbol {
  std::string mangled{};
  double arch_vgprs = missing_value;
  double accum_vgprs = missing_value;
  double sgprs = missing_value;
};
using kernel_symbols = std::unordered_map<std::uint64_t, kernel_symbol>;

/// Like GPUs, which share a plan and a summary.
class gpu_group {
 public:
  gpu_group(gpu& first, const request& asked, const kernel_symbols& symbols) : model{&first} {
    const schema_info& schema = *find_schema(first.arch);
    std::vector<std::string> assumptions;
    system_info system = first.system(assumptions);
    if (doubtful_registers_of(system) != nullptr) check_registers(system, symbols);
    choose_sets(schema, asked);
    launches.emplace(schema, sets, asked.alike, [&](const column_index& columns) {
      auto compiled = asked.compile(columns, system, &schema);
      // A benchmark's label shows every warning, so it gets none about figures that no formula reads.
      if (!asked.formulas ||
          asked.compile(columns, first.reported_system(), &schema)->shape != compiled->shape)
        warnings_.insert(warnings_.end(), assumptions.begin(), assumptions.end());
      return compiled;
    });
  }

  [[nodiscard]] summary finish(std::span<const std::string> more_warnings) && {
    summary found = std::move(*launches).finish();
    data_of(found)->warnings.insert(warnings_.begin(), warnings_.end());
    data_of(found)->warnings.insert(more_warnings.begin(), more_warnings.end());
    return found;
  }

  gpu* model;
  counter_sets sets;
  std::optional<multiplexer> launches;

 private:
  void check_registers(system_info& system, const kernel_symbols& symbols) {
    std::vector<double> vector_counts;
    std::vector<double> accumulation_counts;
    for (const auto& [id, symbol] : symbols) {
      vector_counts.push_back(symbol.arch_vgprs);
      accumulation_counts.push_back(symbol.accum_vgprs);
    }
    detect_halved_registers(system, vector_counts, accumulation_counts, warnings_);
  }

  void choose_sets(const schema_info& schema, const request& asked) {
    const auto is_there = [&](std::string_view counter) { return !model->name_of(counter).empty(); };
    const pass_plan plan = asked.plan(schema, is_there);
    if (!plan.lost.empty()) {
      warnings_.push_back(concat("this rocprofiler-sdk cannot count what ",
                                 counted(plan.lost.size(), "metric needs", "metrics need"), " on ",
                                 schema.name, ", such as ", plan.lost.front().counter, " for ",
                                 plan.lost.front().key));
    }
    for (const std::vector<planned_counter>& pass : plan.passes) {
      std::vector<std::string> names;
      names.reserve(pass.size());
      for (const planned_counter& counter : pass) names.push_back(counter.name);
      add_set(names);
    }
    // The SDK reports times only with a counter.
    const auto any = std::ranges::find_if(schema.counters, is_there, &counter_info::name);
    if (plan.passes.empty() && any != schema.counters.end()) add_set(std::vector{std::string{any->name}});
    if (sets.empty())
      throw error{warnings_.empty() ? "rocprofiler-sdk has no counters for it" : warnings_.back()};
  }

  /// A set that the SDK refuses is halved, until the counter at fault is alone.
  void add_set(std::span<const std::string> counters) {
    config_id config{};
    const rocprofiler_status_t status = model->configure(counters, config);
    if (status == ROCPROFILER_STATUS_SUCCESS) {
      sets.emplace_back(counters.begin(), counters.end());
    } else if (counters.size() > 1) {
      add_set(counters.first(counters.size() / 2));
      add_set(counters.subspan(counters.size() / 2));
    } else {
      warnings_.push_back(concat("rocprofiler-sdk refuses to count ", counters.front(), ": ",
                                 text_of(rocprofiler_get_status_string(status))));
    }
  }

  std::vector<std::string> warnings_;
};

}  // namespace wavemeter::detail::sdk
