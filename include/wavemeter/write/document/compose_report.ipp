#pragma once

#include <wavemeter/arch/archs.hpp>
#include <wavemeter/catalog/kernels/roofline_plan.hpp>
#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/write/charts/memory_chart.hpp>
#include <wavemeter/write/charts/roofline_plot.hpp>
#include <wavemeter/write/data/spooled_cells.hpp>
#include <wavemeter/write/document/compose.hpp>
#include <wavemeter/write/document/labels.hpp>
#include <wavemeter/write/document/sheets.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace wavemeter::detail {

WAVEMETER_INLINE void add_table_heading(document& out, const report_table& table, std::string& panel) {
  if (panel != table.panel_id) out.heading(2, fmt::format("{}. {}", table.panel_id, table.panel_title));
  panel = table.panel_id;
  if (table.title != table.panel_title) out.heading(3, fmt::format("{} {}", table.id, table.title));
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
    if (lack_of(value) != lack::counter) {
      std::string reason{value.cause() == missing_cause::not_on_arch ? "not on this arch" : value.why()};
      if (lack_of(value) == lack::launch_field) reason = "the profile lacks a launch field";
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
    lines.push_back(fmt::format("{} ({})", counted(metrics.size(), "metric", "metrics"), reason));
  if (!lines.empty()) lines = {fmt::format("Left out: {}.", join(lines, ", "))};
  if (hidden.for_counters.empty()) return lines;

  std::string line = counted(hidden.for_counters.size(), "metric needs", "metrics need") + " more counters";
  if (hidden.for_counters.size() == 1) line += fmt::format(" ({})", hidden.first_counter_reason);
  if (find_schema(found.system.gpu_arch) != nullptr) {
    constexpr std::size_t most_panels = 6;
    const std::string blocks = hidden.panels.size() > most_panels ? "" : " -b " + join(hidden.panels, " ");
    line += fmt::format("; `wavemeter plan --arch {}{}` shows how to collect them", found.system.gpu_arch,
                        blocks);
  }
  lines.push_back(line + '.');
  return lines;
}

WAVEMETER_INLINE void add_warnings(document& out, std::span<const std::string> warnings,
                                   const table_options& options, std::string_view label) {
  for (const std::string& warning : warnings.first(options.warnings ? warnings.size() : 0))
    out.prose(fmt::format("{}: {}", label, warning), tone::caution);
}

class report_composer {
 public:
  report_composer(document& out, const report& found, const table_options& options,
                  const spooled_cells* spooled = nullptr)
      : out_{&out},
        found_{&found},
        spooled_{spooled},
        options_{&options},
        sheets_{out.style(), options},
        labels_{short_group_labels(found)} {}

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

  /// For a report that has only the roofline's table. No kernel is left out for want of a value.
  void compose_roofline() {
    const report_table& table = found_->tables.front();
    std::vector<std::size_t> rows(table.rows.size());
    std::iota(rows.begin(), rows.end(), 0);
    out_->heading(1, "Roofline");
    add_roofline(table, rows);
  }

 private:
  void add_title() {
    const auto& tables = found_->tables;
    const bool has_metrics =
        std::any_of(tables.begin(), tables.end(), [](const auto& table) { return table.grouped; });
    const std::string_view average =
        found_->average == averaging::pooled ? "; pooled averages" : "; means of dispatches";
    if (!found_->run.empty()) out_->heading(1, found_->run);
    out_->prose(concat(run_summary(*found_), has_metrics ? average : ""));
    add_warnings(*out_, found_->warnings, *options_);
    if (has_metrics && found_->by == grouping::none && found_->kernels > 1) {
      out_->prose(fmt::format("These values mix {} kernels: pick one with -k, or see each with --by kernel.",
                              found_->kernels),
                  tone::caution);
    }
    if (found_->advised) add_advice_summary(*out_, *found_->advised, *options_);
    if (has_metrics && found_->by != grouping::none) add_groups();
  }

  /// What the labels above the groups' values stand for.
  void add_groups() {
    const grouping by = found_->by;
    out_->heading(3, fmt::format("Values are by {}", name_of_grouping(by)));
    sheet legend{{{"Group"}}, {}};
    const auto add_column = [&](const std::string& title, column_fit fit, const auto& text_of) {
      legend.columns.push_back({title, fit});
      for (std::size_t i = 0; i < legend.rows.size(); ++i)
        legend.rows[i].emplace_back(text_of(found_->groups[i]));
    };
    const auto add_numbers = [&](const std::string& title, unsigned decimals, const auto& value_of) {
      add_column(title, column_fit::right, [&](const report_group& group) {
        const double value = value_of(group, group.launch.value_or(group_launch{}));
        return is_missing(value) ? "n/a" : grouped_number(value, decimals);
      });
    };
    for (const std::string& label : labels_) legend.rows.push_back({label});
    if (by == grouping::dispatch) {
      add_numbers("GPU", 0,
                  [](auto&, const group_launch& each) { return each.gpu ? each.gpu->value : missing_value; });
      add_numbers("Grid", 0,
                  [](auto&, const group_launch& each) { return each.grid_size.value_or(missing_value); });
      add_numbers(concat("Duration (", name_of(found_->time), ')'), out_->style().decimals,
                  [&](auto&, const group_launch& each) {
                    return each.duration.value_or(missing_value) / nanoseconds_in(found_->time);
                  });
    } else {
      add_column("Dispatches", column_fit::right,
                 [](const report_group& group) { return concat(group.dispatches); });
    }
    if (!found_->sorted_by.empty()) {
      const std::string_view unit = found_->groups.empty() ? "" : found_->groups.front().sort_value.unit();
      add_numbers(concat(found_->sorted_by, unit.empty() ? "" : concat(" (", unit, ')')),
                  out_->style().decimals,
                  [](const report_group& group, auto&&) { return *group.sort_value; });
    }
    if (by == grouping::kernel || !found_->kernel_names.empty()) {
      add_column("Kernel", column_fit::wrap, [&](const report_group& group) {
        return group.launch ? found_->kernel_names.at(group.launch->kernel.value) : group.name;
      });
      sheets_.fit_kernel_names(legend, legend.columns.size() - 1);
    }
    if (by == grouping::operator_path)
      add_column("Operator", column_fit::wrap, [](const report_group& group) { return group.name; });
    out_->table(legend);
    if (found_->groups_left_out == 0) return;
    out_->prose(fmt::format("The first {} of {} by {}; the report is of these alone.", legend.rows.size(),
                            legend.rows.size() + found_->groups_left_out, found_->sorted_by),
                tone::faint);
  }

  void add_table(const report_table& table, std::span<const std::size_t> rows) {
    const bool is_plain = options_->columns.empty() && !options_->descriptions;
    if (table.style == table_style::roofline) {
      add_roofline(table, rows);
    } else if (is_annotation(table.style)) {
      add_annotation_table(*out_, table, sheets_);
    } else if (!table.grouped) {
      out_->table(sheets_.listing(table, rows));
      add_rest_of_list(table);
    } else if (table.per_channel && is_plain && add_uniform_channels(table)) {
      return;
    } else if (found_->by != grouping::none) {
      add_grouped(table, rows);
    } else if (is_plain && out_->style().width >= 80 && suits_memory_chart(*found_, table)) {
      out_->figure(draw_memory_chart(*found_, table, out_->style()));
      out_->prose(memory_chart_caption(*found_), tone::faint);
      for (const std::string& note : memory_chart_notes(table, 0)) out_->prose(note, tone::faint);
    } else {
      out_->table(sheets_.metrics(table, rows));
      if (const std::string_view unit = sheets_.unit_of_channels(table); !unit.empty())
        out_->prose(fmt::format("In {}.", unit), tone::faint);
    }
  }

  void add_grouped(const report_table& table, std::span<const std::size_t> rows) {
    for_each_batch(
        *found_, spooled_, table, [&](const report_table& batch, std::size_t first, std::size_t groups) {
          for (const sheet& part : sheets_.grouped(batch, rows, std::span{labels_}.subspan(first, groups)))
            out_->table(part);
          return true;
        });
    if (options_->descriptions) out_->table(row_descriptions(table, rows));
  }

  void add_rest_of_list(const report_table& table) {
    const std::size_t all = table.style == table_style::dispatch_list ? found_->dispatches : found_->kernels;
    if (table.style != table_style::system) add_rest(table.rows.size(), all);
  }

  void add_rest(std::size_t shown, std::size_t all) {
    if (shown < all)
      out_->prose(fmt::format("The first {} of {}; --max-stat-num lists more.", shown, all), tone::faint);
  }

  /// One line in place of a table in which every channel has zero, or has nothing for the same reason.
  bool add_uniform_channels(const report_table& table) {
    const result& first = table.values.front();
    const auto is_alike = [&](const result& value) {
      return first ? value && *value == 0 : value.why() == first.why();
    };
    bool is_uniform = table.rows.size() > 1;
    for_each_batch(*found_, spooled_, table, [&](const report_table& batch, std::size_t, std::size_t) {
      is_uniform = is_uniform && std::ranges::all_of(batch.values, is_alike);
      return is_uniform;
    });
    if (!is_uniform) return false;
    out_->prose(first ? fmt::format("0 in all {} channels", table.rows.size())
                      : fmt::format("n/a in all {} channels: {}", table.rows.size(), first.why()),
                tone::faint);
    return true;
  }

  void add_roofline(const report_table& table, std::span<const std::size_t> rows) {
    const std::size_t listed = options_->listed == 0 ? rows.size() : std::min(options_->listed, rows.size());
    out_->table(sheets_.listing(table, rows.first(listed)));
    // A level that a kernel does not use has no intensity, which needs no remark.
    sheets_.drop_remarks(missing_cause::zero_divisor);
    for (const std::string& remark : sheets_.take_remarks()) out_->prose(remark, tone::faint);
    add_rest(listed, rows.size());
    out_->prose(table.columns.back().role == column_kind::aside
                    ? "The verdict is that of `wavemeter advise`. With latency or launch, no roof holds the "
                      "kernel back."
                    : "The bound is the nearest ceiling. Far below it, something else holds a kernel back.",
                tone::faint);
    if (!found_->roofline) return;
    const roofline_model& model = *found_->roofline;
    if (const std::string plot = draw_roofline(model, out_->style()); !plot.empty()) {
      out_->figure(plot);
      out_->prose(roofline_legend(model), tone::faint);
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
    add(model.compute, fmt::format("G{}/s", model.operation));
    out_->table(ceilings);
  }

  document* out_;
  const report* found_;
  const spooled_cells* spooled_;
  const table_options* options_;
  sheet_maker sheets_;
  std::vector<std::string> labels_;
  std::string panel_;
};

WAVEMETER_INLINE void compose(document& out, const report& found, const table_options& options) {
  report_composer{out, found, options}.compose();
}

/// Two groups' worth of values that tell which rows are shown, and why the others are not: the first group's,
/// and for each row the first that are worth showing.
inline std::vector<result> telling_values(const report& found, const spooled_cells& spooled,
                                          const report_table& table) {
  const std::size_t cells = table.rows.size() * table.columns.size();
  std::vector<result> values(2 * cells);
  std::vector<bool> is_shown(table.rows.size());
  for_each_batch(
      found, &spooled, table, [&](const report_table& batch, std::size_t first, std::size_t groups) {
        for (std::size_t i = 0; i < 2 * cells && first == 0; ++i) values[i] = batch.values[i % cells];
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
          for (std::size_t group = 0; group < groups && !is_shown[row]; ++group) {
            is_shown[row] = is_worth_showing(batch, row, group);
            if (is_shown[row])
              std::copy_n(&batch.at(row, 0, group), table.columns.size(), &values[table.index_of(row, 0, 1)]);
          }
        }
        return std::ranges::count(is_shown, false) != 0;
      });
  return values;
}

WAVEMETER_INLINE void compose_spooled(document& out, report& found, const spooled_cells& spooled,
                                      const table_options& options) {
  for (report_table& table : found.tables) {
    if (table.grouped) table.values = telling_values(found, spooled, table);
  }
  report_composer{out, found, options, &spooled}.compose();
}

WAVEMETER_INLINE void compose(document& out, const roofline_model& model, const table_options& options) {
  report found{.tables = {{.style = table_style::roofline}}, .roofline = model};
  report_table& table = found.tables.front();
  fill_roofline_table(table, model);
  const auto has_verdict = [](const roofline_kernel& kernel) {
    return kernel.verdict != finding_kind::unknown;
  };
  if (std::ranges::any_of(model.kernels, has_verdict)) add_verdict_column(table, model);
  for (std::size_t i = 0; i < table.rows.size(); ++i)
    table.rows[i].id = concat('#', model.kernels[i].id.value);
  report_composer{out, found, options}.compose_roofline();
}

}  // namespace wavemeter::detail
