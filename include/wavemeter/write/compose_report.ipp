#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/compose.hpp>
#include <wavemeter/write/labels.hpp>
#include <wavemeter/write/memory_chart.hpp>
#include <wavemeter/write/roofline_plot.hpp>
#include <wavemeter/write/sheets.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace wavemeter::detail {

WAVEMETER_INLINE void add_table_heading(document& out, const report_table& table, std::string& panel) {
  if (panel != table.panel_id) out.heading(2, concat(table.panel_id, ". ", table.panel_title));
  panel = table.panel_id;
  if (table.title != table.panel_title) out.heading(3, concat(table.id, ' ', table.title));
}

/// The metrics of the rows that are not shown, by what they lack. A per-channel metric counts once.
struct left_out {
  std::set<std::string> for_counters;
  std::vector<std::string> panels;
  std::string first_counter_reason;
  std::map<std::string, std::set<std::string>> by_other_reason;

  void add(const report_table& table, std::size_t row) {
    const std::string_view key = table.rows[row].key_in(0);
    std::string metric{key.empty() ? (table.per_channel ? table.id : table.rows[row].id)
                                   : key.substr(0, key.find('['))};
    if (table.style == table_style::roofline) metric = table.id;
    const result& value = table.at(row, 0);
    if (value.cause() != missing_cause::not_collected || !value.why().starts_with("counter")) {
      std::string reason{value.cause() == missing_cause::not_on_arch ? "not on this arch" : value.why()};
      if (reason.starts_with("launch field")) reason = "the profile lacks a launch field";
      by_other_reason[reason].insert(metric);
      return;
    }
    if (for_counters.empty()) first_counter_reason = value.why();
    for_counters.insert(metric);
    if (panels.empty() || panels.back() != table.panel_id) panels.push_back(table.panel_id);
  }
};

WAVEMETER_INLINE std::vector<std::string> omissions(const report& found) {
  left_out hidden;
  for (const report_table& table : found.tables) {
    const std::vector<std::size_t> shown = shown_rows(table);
    for (std::size_t row = 0; !table.values.empty() && row < table.rows.size(); ++row) {
      if (!std::binary_search(shown.begin(), shown.end(), row)) hidden.add(table, row);
    }
  }
  std::vector<std::string> lines;
  lines.reserve(hidden.by_other_reason.size());
  for (const auto& [reason, metrics] : hidden.by_other_reason)
    lines.push_back(concat(counted(metrics.size(), "metric", "metrics"), " (", reason, ')'));
  if (!lines.empty()) lines = {concat("Left out: ", join(lines, ", "), '.')};
  if (hidden.for_counters.empty()) return lines;

  std::string line = counted(hidden.for_counters.size(), "metric needs", "metrics need") + " more counters";
  if (hidden.for_counters.size() == 1) line += concat(" (", hidden.first_counter_reason, ')');
  if (find_schema(found.system.gpu_arch) != nullptr) {
    constexpr std::size_t most_panels = 6;
    const std::string blocks = hidden.panels.size() > most_panels ? "" : " -b " + join(hidden.panels, " ");
    line += concat("; `wavemeter plan --arch ", found.system.gpu_arch, blocks, "` shows how to collect them");
  }
  lines.push_back(line + '.');
  return lines;
}

class report_composer {
 public:
  report_composer(document& out, const report& found, const table_options& options)
      : out_{&out}, found_{&found}, options_{&options}, sheets_{out.style(), options} {}

  void compose() {
    add_title();
    for (const report_table& table : found_->tables) {
      const std::vector<std::size_t> rows = shown_rows(table);
      if (rows.empty()) continue;
      add_table_heading(*out_, table, panel_);
      add_table(table, rows);
      for (const std::string& remark : sheets_.take_remarks()) out_->prose(remark, tone::faint);
    }
    for (const std::string& line : omissions(*found_)) out_->prose(line, tone::caution);
  }

 private:
  void add_title() {
    const auto& tables = found_->tables;
    const bool has_metrics =
        std::any_of(tables.begin(), tables.end(), [](const auto& table) { return table.grouped; });
    const std::string_view average =
        found_->average == averaging::pooled ? "; pooled averages" : "; means of dispatches";
    out_->heading(1, found_->run);
    out_->prose(concat(run_summary(*found_), has_metrics ? average : ""));
    if (!has_metrics) return;
    if (found_->by != grouping::none) {
      add_groups();
    } else if (found_->kernels > 1) {
      out_->prose(concat("These values mix ", found_->kernels,
                         " kernels: pick one with -k, or see each with --by kernel."),
                  tone::caution);
    }
  }

  /// What the labels above the groups' values stand for.
  void add_groups() {
    const std::string_view kind = grouping_names.at(static_cast<std::size_t>(found_->by));
    out_->heading(3, concat("Values are by ", kind));
    if (found_->by == grouping::dispatch) return;
    sheet legend{{{"Group"}, {"Dispatches", column_fit::right}}, {}};
    if (found_->by == grouping::kernel) legend.columns.push_back({"Kernel", column_fit::wrap});
    for (const report_group& group : found_->groups) {
      legend.rows.push_back({group_label(group), concat(group.dispatches)});
      if (found_->by == grouping::kernel) legend.rows.back().emplace_back(group.name);
    }
    if (found_->by == grouping::kernel) sheets_.fit_kernel_names(legend, 2);
    out_->table(legend);
  }

  void add_table(const report_table& table, std::span<const std::size_t> rows) {
    const bool is_plain = options_->columns.empty() && !options_->descriptions;
    if (table.style == table_style::roofline) {
      add_roofline(table, rows);
    } else if (!table.grouped) {
      out_->table(sheets_.listing(table, rows));
      add_rest_of_list(table);
    } else if (table.per_channel && is_plain && add_uniform_channels(table)) {
      return;
    } else if (found_->by != grouping::none) {
      for (const sheet& part : sheets_.grouped(table, rows, found_->groups)) out_->table(part);
    } else if (is_plain && out_->style().width >= 80 && suits_memory_chart(table)) {
      out_->figure(draw_memory_chart(table, out_->style()));
      out_->prose(memory_chart_caption(found_->per), tone::faint);
    } else {
      out_->table(sheets_.metrics(table, rows));
      if (const std::string_view unit = sheets_.unit_of_channels(table); !unit.empty())
        out_->prose(concat("In ", unit, '.'), tone::faint);
    }
  }

  void add_rest_of_list(const report_table& table) {
    const std::size_t all = table.style == table_style::dispatch_list ? found_->dispatches : found_->kernels;
    if (table.style != table_style::system) add_rest(table.rows.size(), all);
  }

  void add_rest(std::size_t shown, std::size_t all) {
    if (shown < all)
      out_->prose(concat("The first ", shown, " of ", all, "; --max-stat-num lists more."), tone::faint);
  }

  /// One line in place of a table in which every channel has zero, or has nothing for the same reason.
  bool add_uniform_channels(const report_table& table) {
    const result& first = table.values.front();
    const auto is_alike = [&](const result& value) {
      return first ? value && *value == 0 : value.why() == first.why();
    };
    if (table.rows.size() < 2 || !std::all_of(table.values.begin(), table.values.end(), is_alike))
      return false;
    out_->prose(first ? concat("0 in all ", table.rows.size(), " channels")
                      : concat("n/a in all ", table.rows.size(), " channels: ", first.why()),
                tone::faint);
    return true;
  }

  void add_roofline(const report_table& table, std::span<const std::size_t> rows) {
    const std::size_t listed = options_->listed == 0 ? rows.size() : std::min(options_->listed, rows.size());
    out_->table(sheets_.listing(table, rows.first(listed)));
    // A level that a kernel does not use has no intensity, which needs no remark.
    for (const std::string& remark : sheets_.take_remarks()) {
      if (remark.find("divisor") == std::string::npos) out_->prose(remark, tone::faint);
    }
    add_rest(listed, rows.size());
    out_->prose(
        "The bound is the nearest ceiling. Far below it, `wavemeter advise` tells what else holds a kernel "
        "back.",
        tone::faint);
    if (!found_->roofline) return;
    const roofline_model& model = *found_->roofline;
    if (const std::string plot = draw_roofline(model, out_->style()); !plot.empty()) {
      out_->figure(plot);
      out_->prose("H is HBM, 2 L2, 1 L1, S the LDS. A kernel without arithmetic has no points.", tone::faint);
    }
    sheet ceilings{{{"Ceiling"}, {"Rate", column_fit::right}, {"Unit"}, {"Source"}}, {}};
    const auto add = [&](const std::vector<ceiling>& limits, const std::string& unit) {
      for (const ceiling& limit : limits) {
        ceilings.rows.push_back({limit.name,
                                 limit.rate ? grouped_number(*limit.rate, out_->style().decimals) : "n/a",
                                 {unit, tone::faint},
                                 limit.measured ? "measured" : "theoretical"});
      }
    };
    add(model.memory, "GB/s");
    add(model.compute, concat('G', model.operation, "/s"));
    out_->table(ceilings);
  }

  document* out_;
  const report* found_;
  const table_options* options_;
  sheet_maker sheets_;
  std::string panel_;
};

WAVEMETER_INLINE void compose(document& out, const report& found, const table_options& options) {
  report_composer{out, found, options}.compose();
}

}  // namespace wavemeter::detail
