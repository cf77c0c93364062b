#pragma once

#include <wavemeter/catalog/definitions/figures.hpp>
#include <wavemeter/catalog/kernels/kernel_plans.hpp>
#include <wavemeter/catalog/kernels/launch_times.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter::detail {

/// Reads all that is said per kernel out of a run's or a summary's values. The roofline and the rules meet
/// here: the rules take the roofline's loads, and the roofline takes their verdict.
class kernel_findings {
 public:
  /// `measured` is null without measured ceilings, and `dispatches` for a summary.
  kernel_findings(kernel_plans plans, std::vector<ranked_kernel> kernels, const measured_ceilings* measured,
                  const selection* dispatches, unsigned threads = 1)
      : plans_{std::move(plans)},
        kernels_{std::move(kernels)},
        dispatches_{dispatches},
        threads_{threads},
        hottest_lines_{dispatches} {
    if (!plans_.roofline || kernels_.empty()) return;
    plans_.roofline->set_limits(kernels_.front().values, measured);
  }

  [[nodiscard]] std::span<const ranked_kernel> kernels() const { return kernels_; }

  [[nodiscard]] roofline_model roofline(std::span<const std::string> data_types) const {
    return roofline_plan{*plans_.roofline}.place(kernels_, data_types, [&](const ranked_kernel& kernel) {
      return plans_.rules ? plans_.rules->verdict(kernel, variables_of(kernel)) : roofline_verdict{};
    });
  }

  /// For the first `listed` kernels, or all if that is 0. The caller names the run.
  [[nodiscard]] advice advised(std::size_t listed, std::vector<std::string> warnings) const {
    advice out{.selected_kernels = kernels_.size(), .warnings = std::move(warnings)};
    for (const ranked_kernel& kernel : hottest(kernels_, listed)) {
      plans_.rules->advise(kernel, variables_of(kernel), out);
      hottest_lines_.name_in(out.kernels.back());
    }
    return out;
  }

  /// Gives the report its timings, and fills its tables of the top kernels and of the roofline.
  void fill(report& into) const {
    into.time = plans_.time;
    for (const ranked_kernel& kernel : kernels_) {
      into.timings.push_back(plans_.list->timing_of(kernel));
      if (plans_.rules) into.timings.back().causes = plans_.rules->causes(kernel, variables_of(kernel));
    }
    for (report_table& table : into.tables) {
      if (table.style == table_style::top_kernels) {
        plans_.list->fill(table, hottest(kernels_, plans_.listed), plans_.time,
                          dispatches_ != nullptr ? idle_times(*dispatches_) : std::vector<double>{});
      } else if (table.style == table_style::roofline) {
        if (!into.roofline) into.roofline = roofline(plans_.roofline_types);
        fill_roofline_table(table, *into.roofline);
        add_verdict_column(table, *into.roofline);
      }
    }
  }

 private:
  [[nodiscard]] kernel_variables variables_of(const ranked_kernel& kernel) const {
    return [this, &kernel](std::string_view name) {
      if (plans_.roofline && name.starts_with(roof_variable_prefix))
        return plans_.roofline->percent_used(name.substr(roof_variable_prefix.size()), kernel.values);
      if (name.starts_with(hot_variable_prefix))
        return hottest_lines_.variable(kernel.id, name.substr(hot_variable_prefix.size()));
      const auto place =
          static_cast<std::size_t>(std::ranges::find(slowest_variables, name) - slowest_variables.begin());
      if (place == slowest_variables.size() || slowest().empty()) return plans_.list->lack_of_times(kernel);
      return result{slowest()[kernel.id.value].value(place, table_of(dispatches_->profile()))};
    };
  }

  /// It takes a pass over the dispatches, so it waits until a formula asks.
  [[nodiscard]] const std::vector<slowest_launch>& slowest() const {
    if (!slowest_)
      slowest_ =
          dispatches_ != nullptr ? slowest_launches(*dispatches_, threads_) : std::vector<slowest_launch>{};
    return *slowest_;
  }

  kernel_plans plans_;
  std::vector<ranked_kernel> kernels_;
  const selection* dispatches_;
  unsigned threads_;
  hottest_lines hottest_lines_;
  mutable std::optional<std::vector<slowest_launch>> slowest_;
};

}  // namespace wavemeter::detail
