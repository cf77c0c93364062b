#pragma once

#include <wavemeter/catalog/advise.hpp>
#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/catalog/report.hpp>

#include <string>
#include <vector>

namespace wavemeter {

/// All that the HTML page shows of one run.
struct survey {
  /// Over all the selected dispatches.
  report whole{};
  /// What the page's picker offers: by kernel, unless the options name another grouping.
  report groups{};
  /// How many groups the selection has. The report holds no more than 250, so that the page stays small.
  std::size_t group_count = 0;
  advice advised{};
  /// From reading the profile. The reports have them too.
  std::vector<std::string> warnings{};
};

/// Analyzes the dispatches together and by group, and applies the rules of advice.
survey take_survey(const selection& dispatches, const analyze_options& options = {});

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/reports/survey.ipp>
#endif
