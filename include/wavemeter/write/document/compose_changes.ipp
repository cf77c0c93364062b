#pragma once

// What a comparison opens with: the kernels' times, what a run lacks, and the largest changes.

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/document/sheets.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace wavemeter::detail {

WAVEMETER_INLINE text_cell signed_cell(const result& moved, std::string_view suffix,
                                       const text_style& style) {
  if (!moved) return {"n/a", tone::faint};
  return {concat(*moved > 0 ? "+" : "", grouped_number(*moved, style.decimals), suffix),
          *moved == 0 ? tone::faint : tone::accent};
}

WAVEMETER_INLINE text_cell trend_cell(trend verdict) {
  if (verdict == trend::changed) return {};
  const tone look = verdict == trend::better ? tone::good : tone::caution;
  return {std::string{name_of_trend(verdict)}, verdict == trend::noise ? tone::faint : look};
}

class change_composer {
 public:
  change_composer(document& out, const comparison& compared, const table_options& options)
      : out_{&out}, compared_{&compared}, options_{&options}, sheets_{out.style(), options} {}

  void add_kernels() {
    const std::vector<kernel_change>& kernels = compared_->kernels;
    if (kernels.empty()) return;
    out_->heading(2, "Time by kernel");
    sheet list = empty_sheet("Kernel, and what explains it");
    const std::span<const kernel_change> listed = first_of(kernels);
    std::vector<std::string_view> names;
    for (const kernel_change& each : listed) names.push_back(each.name);
    const std::size_t room = std::max<std::size_t>(out_->style().width, 90) - 66;
    const std::vector<std::string> shown = fitting_kernel_names(names, room);
    for (std::size_t i = 0; i < listed.size(); ++i)
      add_kernel(list, listed[i], options_->kernel_detail ? sheets_.kernel_name(names[i], room) : shown[i]);
    out_->table(list);
    out_->prose("The mean time of a dispatch. Noise is a change within the spread of the launches.",
                tone::faint);
    if (listed.size() < kernels.size())
      out_->prose(
          fmt::format("The first {} of {}; --max-stat-num lists more.", listed.size(), kernels.size()),
          tone::faint);
  }

  void add_losses() {
    const std::vector<loss>& losses = compared_->losses;
    if (losses.empty()) return;
    out_->heading(2, "Not compared");
    sheet list{{{"Run"}, {"Lacks", column_fit::wrap}}, {}};
    for (const loss& each : first_of(losses)) {
      loss shown = each;
      shown.group = group_name(each.group, each.kind);
      list.rows.push_back({run_label(each.run), shown.text()});
    }
    out_->table(list);
    if (list.rows.size() < losses.size())
      out_->prose(
          fmt::format("The first {} of {}; --max-stat-num lists more.", list.rows.size(), losses.size()),
          tone::faint);
  }

  void add_largest_changes() {
    if (compared_->compared == 0) return;
    out_->heading(2, "Largest changes");
    sheet list = empty_sheet("Metric");
    list.columns.insert(list.columns.begin(), {"Id"});
    const grouping by = compared_->aligned.front().by;
    for (const change* each : leading_changes(compared_->changes, options_->listed)) {
      std::string name = each->key.empty() ? each->metric : each->key;
      if (!each->group.empty())
        name += fmt::format(" in {} {}", name_of_grouping(by), group_name(each->group, by));
      std::vector<text_cell>& cells = list.rows.emplace_back(line(with_run(name, each->run), *each));
      cells.insert(cells.begin(), {each->id, tone::faint});
    }
    out_->table(list);
    const auto noise = std::ranges::count(compared_->changes, trend::noise, &change::verdict);
    out_->prose(fmt::format("{} of {} averages differ{}.", compared_->changes.size(), compared_->compared,
                            noise == 0 ? "" : fmt::format(", {} of them only by noise", noise)),
                list.rows.empty() ? tone::plain : tone::faint);
  }

 private:
  template <class Item>
  [[nodiscard]] std::span<const Item> first_of(const std::vector<Item>& all) const {
    return std::span{all}.first(options_->listed == 0 ? all.size() : std::min(options_->listed, all.size()));
  }

  [[nodiscard]] std::string group_name(const std::string& name, grouping by) const {
    return shown_group_name(name, by, sheets_, out_->style().width / 2);
  }

  [[nodiscard]] std::string with_run(const std::string& name, std::size_t run) const {
    return compared_->aligned.size() > 2 ? fmt::format("{}, {}", name, run_label(run)) : name;
  }

  [[nodiscard]] sheet empty_sheet(const char* subject) const {
    return {{{subject, column_fit::wrap},
             {run_label(0), column_fit::right},
             {compared_->aligned.size() == 2 ? run_label(1) : "Other", column_fit::right},
             {"Change", column_fit::right},
             {"Unit", column_fit::wrap},
             {}},
            {}};
  }

  [[nodiscard]] std::vector<text_cell> line(const std::string& name, const change& moved) const {
    const text_style& style = out_->style();
    return {name,
            grouped_number(moved.baseline, style.decimals),
            grouped_number(moved.value, style.decimals),
            moved.percent ? signed_cell(moved.percent, "%", style) : text_cell{"from 0", tone::accent},
            {moved.unit, tone::faint},
            trend_cell(moved.verdict)};
  }

  void add_kernel(sheet& list, const kernel_change& moved, const std::string& name) const {
    const time_unit unit = compared_->aligned.front().time;
    const auto time = [&](const result& mean) {
      return mean ? text_cell{grouped_number(*mean / nanoseconds_in(unit), out_->style().decimals)}
                  : text_cell{"n/a", tone::faint};
    };
    const bool is_in_both = moved.baseline_dispatches != 0 && moved.dispatches != 0;
    text_cell verdict = moved.percent.value_or(0) == 0 ? text_cell{} : trend_cell(moved.verdict);
    if (!is_in_both) verdict = {moved.dispatches == 0 ? "gone" : "new", tone::caution};
    list.rows.push_back({{with_run(name, moved.run), tone::strong},
                         time(moved.baseline),
                         time(moved.value),
                         is_in_both ? signed_cell(moved.percent, "%", out_->style()) : text_cell{},
                         {std::string{name_of(unit)}, tone::faint},
                         verdict});
    if (is_in_both && moved.baseline_dispatches != moved.dispatches)
      list.rows.push_back(
          {"· dispatches", concat(moved.baseline_dispatches), concat(moved.dispatches), "", "", ""});
    for (const change& cause : moved.causes) {
      std::vector<text_cell>& cells = list.rows.emplace_back(line("· " + cause.key, cause));
      // Counts run to billions, and the kernel's own verdict stands for theirs.
      cells[1] = compact_number(cause.baseline);
      cells[2] = compact_number(cause.value);
      cells.back() = {};
    }
  }

  document* out_;
  const comparison* compared_;
  const table_options* options_;
  sheet_maker sheets_;
};

WAVEMETER_INLINE void add_changes(document& out, const comparison& compared, const table_options& options) {
  change_composer composer{out, compared, options};
  composer.add_kernels();
  composer.add_losses();
  composer.add_largest_changes();
}

}  // namespace wavemeter::detail
