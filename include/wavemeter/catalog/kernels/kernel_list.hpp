#pragma once

#include <wavemeter/catalog/kernels/per_kernel_outputs.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/eval/run/engine.hpp>
#include <wavemeter/eval/summary/words.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// A kernel's outputs, and its place in a run.
struct ranked_kernel : kernel_outcome {
  std::string name{};
  /// Percent of the whole profile's time.
  result time_share{};
};

/// The first `most` of `kernels`, or all if that is 0.
inline std::span<const ranked_kernel> hottest(std::span<const ranked_kernel> kernels, std::size_t most) {
  return kernels.first(most == 0 ? kernels.size() : std::min(most, kernels.size()));
}

/// Times the kernels, for their table and for the order in which the roofline and the advice list them.
class kernel_list {
 public:
  kernel_list(const per_kernel_outputs& outputs, bool for_table);
  /// Reads what `write` wrote. `outputs` is how many the program has.
  kernel_list(word_reader& in, std::size_t outputs, bool is_format_2);
  void write(word_writer& out) const;

  /// The longest first. `names` is by `kernel_id`. `whole_time` is the profile's, if these are not all of it.
  [[nodiscard]] std::vector<ranked_kernel> rank(std::vector<kernel_outcome> kernels,
                                                std::span<const std::string> names,
                                                std::optional<double> whole_time = {}) const;

  [[nodiscard]] kernel_timing timing_of(const ranked_kernel& kernel) const;
  /// A missing value, which says so if the kernel has no times.
  [[nodiscard]] result lack_of_times(const ranked_kernel& kernel) const {
    return kernel.values[total_] ? result{} : kernel.values[total_];
  }

  /// A row's id ends in the kernel's rank in the whole profile, which `-k` takes. `idle` is by `kernel_id`,
  /// or empty.
  void fill(report_table& table, std::span<const ranked_kernel> kernels, time_unit unit,
            std::span<const double> idle) const;

 private:
  // Places among the kernel outputs.
  std::size_t total_ = 0;
  std::size_t mean_ = 0;
  std::size_t median_ = 0;
  /// A summary of format 2 has none.
  std::optional<std::size_t> deviation_;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/kernels/kernel_list.ipp>
#endif
