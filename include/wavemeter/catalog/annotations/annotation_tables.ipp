#pragma once

#include <wavemeter/catalog/annotations.hpp>
#include <wavemeter/catalog/annotations/annotation_tables.hpp>
#include <wavemeter/catalog/kernels/launch_times.hpp>
#include <wavemeter/catalog/panels/layout.hpp>
#include <wavemeter/catalog/panels/overview.hpp>
#include <wavemeter/core/sort.hpp>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

namespace wavemeter::detail {

struct annotation_place {
  unsigned panel;
  unsigned table;
  const char* panel_title;
  const char* title;

  [[nodiscard]] std::string id() const { return concat(panel, '.', table); }
};

/// 21.1 is the id of AMD's table.
inline constexpr std::array<annotation_place, 4> annotation_places{
    {{0, 3, "Top Stats", "Operators"},
     {21, 1, "PC Sampling", "Hottest instructions"},
     {21, 2, "PC Sampling", "Hottest source lines"},
     {21, 3, "PC Sampling", "Samples by kernel"}}};

WAVEMETER_INLINE annotation_tables::annotation_tables(const catalog_model& model,
                                                      std::optional<std::vector<std::string>>& blocks) {
  if (!blocks) return;
  std::vector<std::string> others = *blocks;
  for (std::size_t i = 0; i < wishes_.size(); ++i) {
    const annotation_place& place = annotation_places.at(i);
    const auto own = model.panels.find(place.panel);
    // AMD's panel file for samples leaves a table without rows.
    const auto is_in_the_way = [&](const table_spec& table) {
      return !table.rows.empty() && (place.panel != 0 || table.number == place.table);
    };
    if (own != model.panels.end() && std::ranges::any_of(own->second.tables, is_in_the_way)) continue;
    if (blocks->empty()) wishes_.at(i) = wish::if_any;
    for (const std::string& block : *blocks) {
      if (!selects_table(block, place.id(), {place.panel, place.panel_title})) continue;
      const bool is_ours_alone = place.panel != 0 || block == place.id();
      wishes_.at(i) = std::max(wishes_.at(i), is_ours_alone ? wish::named : wish::if_any);
      if (is_ours_alone) std::erase(others, block);
    }
  }
  blocks = others.empty() && !blocks->empty() ? std::nullopt : std::optional{std::move(others)};
}

/// An operator takes no longer than its parent, so the longest ones still make a tree.
inline std::vector<operator_total> longest_operators(std::vector<operator_total> all, std::size_t most) {
  if (most == 0 || all.size() <= most) return all;
  std::vector<std::size_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  sort_stably(order, [&](std::size_t a, std::size_t b) {
    return all[a].total.value_or(0) > all[b].total.value_or(0);
  });
  order.resize(most);
  std::sort(order.begin(), order.end());
  std::vector<operator_total> kept;
  kept.reserve(most);
  for (const std::size_t i : order) kept.push_back(std::move(all[i]));
  return kept;
}

inline void fill_operator_table(report_table& table, const selection& dispatches,
                                const analyze_options& options) {
  const std::string unit{name_of(options.time)};
  table.style = table_style::operators;
  table.columns = {{.title = "Name", .role = column_kind::label},
                   {.title = "Depth", .role = column_kind::depth},
                   {"Calls"},
                   {.title = "Dispatches", .role = column_kind::count},
                   {"Sum", statistic::sum, unit},
                   {.title = "Pct", .unit = "%", .short_title = "Pct", .role = column_kind::share},
                   {"Mean", statistic::avg, unit},
                   {"Min", statistic::min, unit},
                   {"Max", statistic::max, unit}};
  std::vector<operator_total> all = list_operators(dispatches);
  if (all.empty()) return;
  table.rows_left_out = options.listed == 0 ? 0 : all.size() - std::min(all.size(), options.listed);
  const double whole = whole_time(table_of(dispatches.profile()));
  const auto in_unit = [&](const result& time) {
    return time ? result{*time / nanoseconds_in(options.time)} : time;
  };
  for (const operator_total& each : longest_operators(std::move(all), options.listed)) {
    add_overview_row(table, table.rows.size(), each.path.empty() ? each.name : each.path);
    table.rows.back().text = {each.name};
    table.rows.back().description = each.backend;
    table.values.insert(table.values.end(),
                        {result{}, result{static_cast<double>(each.depth)},
                         each.calls != 0 ? result{static_cast<double>(each.calls)} : result{},
                         result{static_cast<double>(each.dispatches)}, in_unit(each.total),
                         each.total ? result{100 * *each.total / whole} : each.total, in_unit(each.mean),
                         in_unit(each.shortest), in_unit(each.longest)});
  }
}

inline std::string address_text(const sampled_code& spot) {
  if (!spot.offset || !spot.code_object) return {};
  std::array<char, 16> digits{};
  const char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), *spot.offset, 16).ptr;
  return concat(*spot.code_object, ":0x", std::string_view{digits.data(), end});
}

inline void add_sample_row(report_table& table, const sampled_code& spot, const std::string& kernel) {
  const auto count = [&](std::optional<std::size_t> number) {
    return number ? result{static_cast<double>(*number)} : spot.occupancy;
  };
  std::vector<std::string> reasons;
  reasons.reserve(spot.stall_reasons.size());
  for (const auto& [name, samples] : spot.stall_reasons) reasons.push_back(concat(name, ':', samples));
  add_overview_row(table, table.rows.size(), kernel);
  table.values.insert(table.values.end(), {count(spot.samples), result{spot.share}, count(spot.issued),
                                           count(spot.stalled), spot.active_lanes, spot.occupancy});
  std::vector<std::string>& texts = table.rows.back().text;
  texts.resize(6);
  texts.insert(texts.end(), {join(reasons, " "), spot.source_line, spot.instruction, address_text(spot)});
  texts.resize(table.columns.size());
  table.values.resize(table.rows.size() * table.columns.size());
}

inline void fill_sample_table(report_table& table, const selection& dispatches,
                              const analyze_options& options, sample_detail detail) {
  table.style = table_style::samples;
  table.columns = {{.title = "Samples", .role = column_kind::count},
                   {.title = "Pct", .unit = "%", .short_title = "Pct", .role = column_kind::share},
                   {"Issued"},
                   {"Stalled"},
                   {.title = "Active Lanes", .unit = "%", .short_title = "Lanes %"},
                   {.title = "Occupancy", .unit = "%", .short_title = "Occup. %"},
                   {.title = "Stall Reasons", .role = column_kind::label}};
  if (detail != sample_detail::kernel) {
    table.columns.push_back({.title = "Source Line", .role = column_kind::place});
    table.columns.push_back({.title = "Instruction", .role = column_kind::label});
  }
  if (detail == sample_detail::instruction)
    table.columns.push_back({.title = "Address", .role = column_kind::label});
  std::vector<sampled_code> spots = hot_spots(dispatches, detail);
  // Without debug information, the lines would only repeat the instructions.
  if (detail == sample_detail::source_line &&
      std::ranges::all_of(spots, &std::string::empty, &sampled_code::source_line))
    return;

  std::size_t kernels = 0;
  for (auto first = spots.begin(); first != spots.end() && (options.listed == 0 || kernels < options.listed);
       ++kernels) {
    const auto end = std::find_if(first, spots.end(),
                                  [&](const sampled_code& each) { return each.kernel != first->kernel; });
    std::vector<sampled_code> own{first, end};
    if (options.sample_order == sample_sorting::offset) {
      sort_stably(own, [](const sampled_code& a, const sampled_code& b) {
        return std::pair{a.code_object, a.offset} < std::pair{b.code_object, b.offset};
      });
    }
    if (options.sample_rows != 0 && own.size() > options.sample_rows) own.resize(options.sample_rows);
    for (const sampled_code& spot : own)
      add_sample_row(table, spot, dispatches.profile().kernel_names()[spot.kernel.value]);
    first = end;
  }
  table.rows_left_out = spots.size() - table.rows.size();
  if (options.sample_order == sample_sorting::offset && !spots.empty() &&
      detail == sample_detail::instruction && !spots.front().offset)
    throw error{"the samples have no addresses to sort by; only rocprofv3's JSON has them",
                error_kind::usage};
}

WAVEMETER_INLINE void annotation_tables::add_to(report& found, const selection& dispatches,
                                                const analyze_options& options) const {
  const any_profile& profile = dispatches.profile();
  for (std::size_t i = 0; i < wishes_.size(); ++i) {
    const annotation_place& place = annotation_places.at(i);
    const bool has_data = i == 0 ? profile.has_operators() : profile.has_samples();
    if (wishes_.at(i) == wish::named && !has_data) {
      throw error{concat("there is no table ", place.id(), ": the profile has no ",
                         i == 0 ? no_operators_cause : "samples of the program counter"),
                  error_kind::usage};
    }
    if (wishes_.at(i) == wish::none || !has_data) continue;
    report_table table{.id = place.id(),
                       .title = place.title,
                       .panel_id = concat(place.panel),
                       .panel_title = place.panel_title};
    if (i == 0) fill_operator_table(table, dispatches, options);
    if (i != 0) fill_sample_table(table, dispatches, options, static_cast<sample_detail>(i - 1));
    if (table.rows.empty()) {
      if (i == 1) found.warnings.emplace_back("no sample fell in the selected dispatches");
      continue;
    }
    const auto later = std::ranges::find_if(found.tables, [&](const report_table& other) {
      return parse_count(other.panel_id).value_or(0) > place.panel;
    });
    found.tables.insert(later, std::move(table));
  }
}

}  // namespace wavemeter::detail
