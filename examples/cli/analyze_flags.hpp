#pragma once

#include "gate.hpp"
#include "output_flags.hpp"
#include "profile_flags.hpp"

#include <wavemeter/catalog/analyze.hpp>

#include <optional>
#include <string>
#include <vector>

namespace cli {

/// Everything that `analyze` takes.
struct analyze_flags {
  profile_flags input;
  selection_flags selection;
  metric_flags metrics;
  output_flags output;
  gate_flags gate;
  wavemeter::analyze_options report;

  // What to print in place of the report.
  bool list_operators = false;
  std::string list_metrics;
  bool list_stats = false;
  bool list_nodes = false;
  bool explain = false;

  std::string tables_folder;
  std::string figures_folder;

  // The ways in which AMD's tools name an output. `settle` turns them into the fields above.
  bool gui = false;
  bool replace = false;
  std::string output_format;
  std::string output_name = "wavemeter_report";

  std::vector<flag_group> flags();
  static std::vector<flag_rule> excludes();
  /// Refuses values that contradict each other, and warns of flags that have no effect.
  void settle();

 private:
  flag_group report_flags();
  flag_group listing_flags();
  flag_group file_flags();
  void settle_output();
  void settle_operator_listing();
  void check_listing();
  void check_groups() const;
};

}  // namespace cli
