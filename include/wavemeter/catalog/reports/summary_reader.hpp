#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/catalog/kernels/kernel_findings.hpp>
#include <wavemeter/catalog/kernels/kernel_plans.hpp>
#include <wavemeter/catalog/panels/report_outline.hpp>
#include <wavemeter/catalog/reports/report_plan.hpp>
#include <wavemeter/eval/summary.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace wavemeter::detail {

/// What a summary stores of its plan, so that `summary_reader` needs nothing else.
std::string plan_to_bytes(const report_plan& plan, const catalog_model& model, grouping by);

/// Reads one of a report, a roofline and advice out of a summary of panels.
class summary_reader {
 public:
  /// An error if the summary is of formulas. It must outlive the reader.
  explicit summary_reader(const summary& gathered);

  /// An error unless the summary was gathered so. `metrics` may be null.
  void require_options(averaging average, const catalog* metrics) const;

  [[nodiscard]] report tables(grouping by) &&;
  [[nodiscard]] report tables_as_asked() &&;
  [[nodiscard]] roofline_model roofline(std::span<const std::string> data_types) &&;
  [[nodiscard]] advice advised(std::size_t listed) const;

 private:
  /// The longest first. As in a profile, a kernel's id is its rank.
  [[nodiscard]] kernel_findings findings() const;
  void add_kernel_tables(report& into);

  const summary* gathered_;
  const summary_data* data_;
  report_outline outline_;
  kernel_plans kernels_;
  std::uint64_t metric_files_ = 0;
  grouping asked_by_ = grouping::none;
};

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/summary_reader.ipp>
#endif
