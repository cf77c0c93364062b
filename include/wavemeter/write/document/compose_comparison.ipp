#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/document/sheets.hpp>

namespace wavemeter::detail {

class comparison_composer {
 public:
  comparison_composer(document& out, const comparison& compared, const table_options& options)
      : out_{&out}, compared_{&compared}, options_{&options}, sheets_{out.style(), options} {}

  void compose() {
    add_runs();
    for (std::size_t run = 0; run < runs(); ++run)
      add_warnings(*out_, compared_->runs[run].warnings, *options_, run_label(run) + ", warning");
    add_changes(*out_, *compared_, *options_);
    add_tables(false, 0);
    for (std::size_t group = 0; group < base().groups.size(); ++group) {
      if (base().by != grouping::none)
        out_->heading(1, fmt::format("{} {}", name_of_grouping(base().by),
                                     shown_group_name(base().groups[group].name, base().by, sheets_,
                                                      out_->style().width / 2)));
      panel_.clear();
      add_tables(true, group);
    }
    for (std::size_t run = 0; run < runs(); ++run) {
      for (const std::string& line : omissions(compared_->runs[run]))
        out_->prose(fmt::format("{}: {}", run_label(run), line), tone::caution);
    }
  }

 private:
  [[nodiscard]] const report& base() const { return compared_->aligned.front(); }
  [[nodiscard]] std::size_t runs() const { return compared_->aligned.size(); }

  void add_runs() {
    out_->heading(1, fmt::format("Comparison of {} runs", runs()));
    sheet legend{{{"Run"}, {"Profile", column_fit::wrap}, {"Selection", column_fit::wrap}}, {}};
    bool mixes = false;
    for (std::size_t run = 0; run < runs(); ++run) {
      const report& found = compared_->runs[run];
      legend.rows.push_back({run_label(run), found.run, run_summary(found)});
      mixes = mixes || (found.kernels > 1 && found.by == grouping::none);
    }
    out_->table(legend);
    if (mixes)
      out_->prose("These values mix kernels: pick one with -k, or see each with --by kernel.", tone::caution);
  }

  [[nodiscard]] sheet empty_sheet(const report_table& table) const {
    const bool is_system = table.style == table_style::system;
    const char* const subject = holds_metrics(table.style) ? "Metric" : "Kernel";
    sheet out{{{"Id"}, {is_system ? "Field" : subject, column_fit::wrap}}, {}};
    for (std::size_t run = 0; run < runs(); ++run) {
      out.columns.push_back({run_label(run), is_system ? column_fit::wrap : column_fit::right});
      if (run == 0 || is_system) continue;
      if (has_room_for_differences()) out.columns.push_back({"Difference", column_fit::right});
      out.columns.push_back({"Change", column_fit::right});
      if (table.grouped) out.columns.emplace_back();
    }
    out.columns.push_back({"Unit", column_fit::wrap});
    if (options_->descriptions && table.grouped) out.columns.push_back({"Description", column_fit::wrap});
    return out;
  }

  [[nodiscard]] bool has_room_for_differences() const {
    return out_->is_markdown() || out_->style().width >= 60 + 48 * (runs() - 1);
  }

  /// One line of a sheet; nothing when no run has the value, or for a system field that is the same in all.
  std::vector<text_cell> line(std::size_t index, std::size_t row, std::size_t column, std::size_t group,
                              bool with_column) {
    const report_table& table = base().tables[index];
    const report_row& shown = table.rows[row];
    const bool is_system = table.style == table_style::system;
    const auto of = [&](std::size_t run) -> const report_table& {
      return compared_->aligned[run].tables[index];
    };
    bool is_telling = false;
    for (std::size_t run = 0; run < runs(); ++run) {
      const result& value = of(run).at(row, column, group);
      const bool differs = of(run).rows[row].text != shown.text ||
                           value.value_or(-1) != table.at(row, column, group).value_or(-1);
      is_telling = is_telling || (is_system ? differs : value.has_value());
    }
    if (!is_telling) return {};

    const bool is_kernel = !table.grouped && !is_system;
    std::vector<text_cell> cells{
        {shown.id, tone::faint},
        is_kernel ? shown.name : sheet_maker::line_name(table, row, column, with_column)};
    for (std::size_t run = 0; run < runs(); ++run) {
      cells.push_back(sheets_.cell(of(run), row, column, group));
      if (run == 0 || is_system) continue;
      const result& before = table.at(row, column, group);
      const result& after = of(run).at(row, column, group);
      if (has_room_for_differences())
        cells.push_back(signed_cell(difference(before, after), "", out_->style()));
      const bool both_zero = before && after && *before == 0 && *after == 0;
      cells.push_back(both_zero ? text_cell{}
                                : signed_cell(percent_change(before, after), "%", out_->style()));
      if (!table.grouped) continue;
      const bool has_moved = difference(before, after).value_or(0) != 0;
      cells.push_back(has_moved ? trend_cell(trend_of(*compared_, run, index, row, column, group))
                                : text_cell{});
    }
    cells.emplace_back(table.unit_of(shown, column), tone::faint);
    if (options_->descriptions && table.grouped) cells.emplace_back(shown.description);
    return cells;
  }

  void add_tables(bool grouped, std::size_t group) {
    for (std::size_t index = 0; index < base().tables.size(); ++index) {
      const report_table& table = base().tables[index];
      if (table.grouped != grouped) continue;
      const std::vector<std::size_t> columns = sheets_.chosen_columns(table);
      const bool is_limited = !grouped && table.style != table_style::system && options_->listed != 0;
      sheet cells = empty_sheet(table);
      for (std::size_t row = 0;
           row < table.rows.size() && (!is_limited || cells.rows.size() < options_->listed); ++row) {
        for (const std::size_t column : columns) {
          cells.rows.push_back(line(index, row, column, group, columns.size() > 1));
          if (cells.rows.back().empty()) cells.rows.pop_back();
        }
      }
      if (cells.rows.empty()) continue;
      if (!grouped && table.style != table_style::system) sheets_.fit_kernel_names(cells, 1);
      add_table_heading(*out_, table, panel_);
      out_->table(cells);
      if (table.style == table_style::top_kernels) out_->prose("The mean time of a dispatch.", tone::faint);
      for (const std::string& remark : sheets_.take_remarks()) out_->prose(remark, tone::faint);
    }
  }

  document* out_;
  const comparison* compared_;
  const table_options* options_;
  sheet_maker sheets_;
  std::string panel_;
};

WAVEMETER_INLINE void compose(document& out, const comparison& compared, const table_options& options) {
  comparison_composer{out, compared, options}.compose();
}

}  // namespace wavemeter::detail
