#pragma once

#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/catalog/report.hpp>

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace wavemeter::detail {

/// Units as a report shows them.
class shown_units {
 public:
  shown_units(normalization per, time_unit time) : per_{per}, time_{time} {}

  /// `unit` must outlive this.
  const std::string& operator()(std::string_view unit) {
    const auto [entry, is_new] = known_.try_emplace(unit);
    if (is_new) entry->second = unit == "ns" ? std::string{name_of(time_)} : shown_unit(unit, per_);
    return entry->second;
  }

 private:
  normalization per_;
  time_unit time_;
  std::unordered_map<std::string_view, std::string, string_hash> known_;
};

/// A report's members of these names. The tables have no values.
struct table_labels {
  std::vector<report_table> tables{};
  decltype(report::better) better{};
};

table_labels label_tables(const catalog_model& model, std::span<const placed_table> tables, normalization per,
                          time_unit time);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/panels/panel_labels.ipp>
#endif
