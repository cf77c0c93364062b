#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/catalog/roofline_model.hpp>
#include <wavemeter/catalog/statistic.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/core/units.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wavemeter {

/// A column of a report's table.
struct report_column {
  std::string title{};
  statistic shows = statistic::other;
  /// If not empty, it stands in for the rows' units: "%" under "Pct of Peak".
  std::string unit{};
  /// A heading that names the unit too, for tight tables. If empty, the unit follows the title.
  std::string short_title{};
  column_kind role = detail::kind_of(shows);
};

/// A row of a report's table: a metric, a channel, a kernel, a dispatch or a field of the system.
struct report_row {
  /// Such as "17.1.2".
  std::string id{};
  std::string name{};
  /// The key of each column's metric ("l2.hit_rate", "channel.hit_rate[3]"); empty where there is none.
  std::vector<std::string> keys{};
  std::string unit{};
  std::string description{};
  /// For a cell that holds text, not a number: by column. Most rows leave it empty.
  std::vector<std::string> text{};

  /// The column's entry of `keys` and of `text`, or nothing.
  [[nodiscard]] std::string_view key_in(std::size_t column) const WAVEMETER_LIFETIME_BOUND {
    return column < keys.size() ? keys[column] : std::string_view{};
  }
  [[nodiscard]] std::string_view text_in(std::size_t column) const WAVEMETER_LIFETIME_BOUND {
    return column < text.size() ? text[column] : std::string_view{};
  }
};

/// A table of a report.
struct report_table {
  /// Such as "17.1".
  std::string id{};
  std::string title{};
  std::string panel_id{};
  std::string panel_title{};
  table_style style = table_style::plain;
  /// Its rows are L2 channels.
  bool per_channel = false;
  /// It has values for each of the report's groups. Kernel lists and the system table have one set.
  bool grouped = false;
  std::vector<report_column> columns{};
  std::vector<report_row> rows{};
  /// By group, then row, then column.
  std::vector<result> values{};
  /// With `analyze_options::for_comparison`, beside each average in `values`: the standard deviation between
  /// the group's dispatches. Otherwise empty. NaN stands for none.
  std::vector<double> spreads{};
  /// In a table of operators or samples: how many rows the options' limits cut off.
  std::size_t rows_left_out = 0;

  /// The unit of a row's value in a column.
  [[nodiscard]] const std::string& unit_of(const report_row& row, std::size_t column) const {
    return columns[column].unit.empty() ? row.unit : columns[column].unit;
  }

  /// Whether a row's value in a column is a percentage.
  [[nodiscard]] bool is_share(const report_row& row, std::size_t column) const {
    return unit_of(row, column) == detail::percent_unit;
  }

  /// A cell's value. A table that is not `grouped` ignores the group.
  [[nodiscard]] const result& at(std::size_t row, std::size_t column,
                                 std::size_t group = 0) const WAVEMETER_LIFETIME_BOUND {
    return values[index_of(row, column, group)];
  }

  /// A cell's place in `values` and in `spreads`.
  [[nodiscard]] std::size_t index_of(std::size_t row, std::size_t column, std::size_t group = 0) const {
    return ((grouped ? group : 0) * rows.size() + row) * columns.size() + column;
  }
};

/// What the dispatches of a group share, in a report by dispatch or by grid.
struct group_launch {
  /// Its name is in `report::kernel_names`.
  kernel_id kernel{};
  std::optional<double> grid_size{};
  std::optional<double> workgroup_size{};
  // By dispatch only.
  std::optional<dispatch_id> dispatch{};
  std::optional<gpu_id> gpu{};
  std::string node{};
  /// In nanoseconds.
  std::optional<double> duration{};
};

/// The dispatches behind one set of values.
struct report_group {
  /// A kernel's name, a dispatch's or GPU's id, a node's name, or a kernel's name with its launch shape;
  /// empty in an ungrouped report.
  std::string name{};
  std::size_t dispatches = 0;
  /// In a report by kernel.
  std::optional<kernel_id> kernel{};
  std::optional<group_launch> launch{};
  /// Its value of `report::sorted_by`.
  result sort_value{};
};

/// A value of a kernel that can explain a change in its time.
struct time_cause {
  std::string key{};
  std::string unit{};
  direction better = direction::neither;
  double value = 0;
  /// The percent of the kernel's time that it bears on.
  double weight = 0;
};

/// How long a kernel's selected dispatches took, in nanoseconds.
struct kernel_timing {
  kernel_id id{};
  std::string name{};
  std::size_t dispatches = 0;
  result mean{};
  result std_dev{};
  /// Only with `analyze_options::for_comparison`.
  std::vector<time_cause> causes{};
  result total{};
};

/// What `analyze` found: plain data that no longer needs the profile.
struct report {
  /// The profile's name.
  std::string run{};
  system_info system{};
  normalization per = normalization::per_kernel;
  averaging average = averaging::pooled;
  grouping by = grouping::none;
  /// How many dispatches, and of how many kernels, were selected.
  std::size_t dispatches = 0;
  std::size_t kernels = 0;
  /// An ungrouped report has one.
  std::vector<report_group> groups{};
  std::vector<report_table> tables{};
  /// What the roofline's table was made from, if that was selected.
  std::optional<roofline_model> roofline{};
  /// First those of the profile, from reading it, and then those of the analysis.
  std::vector<std::string> warnings{};
  time_unit time = time_unit::ns;
  /// The keys of the averages that are better one way, without any channel.
  std::map<std::string, direction, std::less<>> better{};
  /// The longest first. Empty unless the report lists kernels, has advice, or is for a comparison.
  std::vector<kernel_timing> timings{};
  /// For the hottest kernels, if the blocks were none or had "advice".
  std::optional<advice> advised{};
  /// In a report by dispatch or by grid: the profile's, by `kernel_id`.
  std::vector<std::string> kernel_names{};
  /// The formula that ordered the groups, and how many of them `analyze_options::top` left out.
  std::string sorted_by{};
  std::size_t groups_left_out = 0;

  /// The first cell that shows this statistic of this metric; null if none does.
  [[nodiscard]] const result* find(std::string_view key, statistic shows = statistic::avg,
                                   std::size_t group = 0) const WAVEMETER_LIFETIME_BOUND {
    for (const report_table& table : tables) {
      for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const std::vector<std::string>& keys = table.rows[row].keys;
        for (std::size_t column = 0; column < keys.size(); ++column) {
          if (table.columns[column].shows == shows && keys[column] == key)
            return &table.at(row, column, group);
        }
      }
    }
    return nullptr;
  }
};

}  // namespace wavemeter
