#pragma once

#include <wavemeter/catalog/kernels/kernel_list.hpp>
#include <wavemeter/catalog/panels/overview.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/eval/summary/withheld.hpp>

#include <utility>

namespace wavemeter::detail {

WAVEMETER_INLINE kernel_list::kernel_list(const per_kernel_outputs& outputs, bool for_table) {
  program_builder& code = outputs.code;
  postfix formula;
  formula.push_name("Duration");
  const node_id duration = code.compile_checked(formula);
  total_ = code.add(code.nodes().reduce(op::sum, duration));
  mean_ = code.add(code.nodes().reduce(op::avg, duration));
  deviation_ = code.add(code.nodes().reduce(op::std_dev, duration));
  if (!for_table) return;
  median_ = code.add(outputs.in_summary ? code.nodes().missing(missing_cause::no_value,
                                                               "a summary keeps no single times for a median")
                                        : code.nodes().reduce(op::quantile, duration, 0.5));
}

WAVEMETER_INLINE kernel_list::kernel_list(word_reader& in, std::size_t outputs, bool is_format_2)
    : total_{in.index_below(outputs)}, mean_{in.index_below(outputs)}, median_{in.index_below(outputs)} {
  if (!is_format_2) deviation_ = in.index_below(outputs);
}

WAVEMETER_INLINE void kernel_list::write(word_writer& out) const {
  for (const std::size_t place : {total_, mean_, median_, deviation_.value_or(0)}) out.word(place);
}

WAVEMETER_INLINE std::vector<ranked_kernel> kernel_list::rank(std::vector<kernel_outcome> kernels,
                                                              std::span<const std::string> names,
                                                              std::optional<double> whole_time) const {
  const auto time_of = [this](const kernel_outcome& kernel) { return kernel.values[total_].value_or(0); };
  sort_stably(kernels, [&](const auto& a, const auto& b) { return time_of(a) > time_of(b); });
  double all_time = 0;
  result no_share{missing_value, make_remark(missing_cause::not_collected, "the profile has no timestamps")};
  for (const kernel_outcome& kernel : kernels) {
    all_time += time_of(kernel);
    if (is_withheld(kernel.values[total_])) no_share = kernel.values[total_];
  }
  all_time = whole_time.value_or(all_time);
  const bool has_shares = all_time > 0 && !is_withheld(no_share);

  std::vector<ranked_kernel> ranked;
  ranked.reserve(kernels.size());
  for (kernel_outcome& kernel : kernels) {
    const result share = has_shares ? result{100 * time_of(kernel) / all_time} : no_share;
    const std::string& name = names[kernel.id.value];
    ranked.push_back({std::move(kernel), name, share});
  }
  return ranked;
}

WAVEMETER_INLINE kernel_timing kernel_list::timing_of(const ranked_kernel& kernel) const {
  const result& total = kernel.values[total_];
  // Format 2 has the mean only if it has the table.
  const result mean =
      deviation_ ? kernel.values[mean_] : result{*total / static_cast<double>(kernel.dispatches)};
  return {.id = kernel.id,
          .name = kernel.name,
          .dispatches = kernel.dispatches,
          .mean = mean,
          .std_dev = deviation_ ? kernel.values[*deviation_] : result{},
          .total = total};
}

WAVEMETER_INLINE void kernel_list::fill(report_table& table, std::span<const ranked_kernel> kernels,
                                        time_unit unit, std::span<const double> idle) const {
  const result no_timeline{missing_value,
                           make_remark(missing_cause::no_value, "it takes the timestamps of one pass")};
  const std::string unit_name{name_of(unit)};
  table.columns = {{.title = "Count", .role = column_kind::count},
                   {"Sum", statistic::sum, unit_name},
                   {"Mean", statistic::avg, unit_name},
                   {"Median", statistic::median, unit_name},
                   {.title = "Pct", .unit = "%", .short_title = "Pct", .role = column_kind::share},
                   {"Std Dev", statistic::std_dev, unit_name, "", column_kind::aside},
                   {"Idle Before", statistic::other, unit_name, "", column_kind::aside}};
  for (const ranked_kernel& kernel : kernels) {
    add_overview_row(table, kernel.id.value, kernel.name);
    table.values.emplace_back(static_cast<double>(kernel.dispatches));
    const bool is_untimed = !kernel.values[total_] && !is_withheld(kernel.values[total_]);
    for (const std::size_t place : {total_, mean_, median_}) {
      const result& time = kernel.values[place];
      table.values.push_back(time || is_untimed ? timed(*time / nanoseconds_in(unit)) : time);
    }
    table.values.push_back(is_withheld(kernel.time_share)
                               ? kernel.time_share
                               : timed(is_untimed ? missing_value : *kernel.time_share));
    const result deviation = deviation_ ? kernel.values[*deviation_] : result{};
    table.values.push_back(deviation ? result{*deviation / nanoseconds_in(unit)} : deviation);
    table.values.push_back(idle.empty() ? no_timeline : result{idle[kernel.id.value] / nanoseconds_in(unit)});
  }
}

}  // namespace wavemeter::detail
