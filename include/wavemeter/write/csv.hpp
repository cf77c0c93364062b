#pragma once

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/report.hpp>
#include <wavemeter/write/data/advice_files.hpp>

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// One row per cell: `run,group,metric_id,key,metric,column,value,unit,note`. Values are unrounded; a missing
/// one is empty, and its note says why.
std::string to_csv(const report& found);

/// Each run's rows, and then the changes from the baseline, under the baseline's ids and in columns such as
/// "Avg Change" and "Avg Change (%)".
std::string to_csv(const comparison& compared);

/// The same for several reports under one header, handed to `write` in pieces.
void write_csv(std::span<const report> reports, const std::function<void(std::string_view)>& write);

/// One row per group of each report and one column per metric key, after the columns that say which group it
/// is. A value is the metric's average, and a missing one is empty. The reports need one grouping.
void write_wide_csv(std::span<const report> reports, const std::function<void(std::string_view)>& write);

/// One row per finding, in the order of their rank: `kernel_id,kernel,bound,rule,gain_percent,message`. A
/// kernel without findings has a row without a rule.
inline std::string to_csv(const advice& advised) { return detail::advice_to_csv(advised); }

/// The name and the content of a file.
struct named_file {
  std::string name{};
  std::string content{};
};

/// One CSV file per table, named like `7.2_Wavefront_Runtime_Stats.csv`, with one row per metric. With
/// several reports or with groups, the first columns say which.
std::vector<named_file> table_files(std::span<const report> reports);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/write/data/csv.ipp>
#endif
