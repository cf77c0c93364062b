#pragma once

#include <wavemeter/catalog/compare.hpp>
#include <wavemeter/catalog/compare/align.hpp>
#include <wavemeter/catalog/compare/renaming.hpp>
#include <wavemeter/core/immortal.hpp>
#include <wavemeter/core/sort.hpp>
#include <wavemeter/core/text.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

namespace wavemeter {
namespace detail {

WAVEMETER_INLINE result difference(const result& baseline, const result& value) {
  if (!baseline || !value) return value ? baseline : value;
  return std::isfinite(*value - *baseline) ? result{*value - *baseline} : result{};
}

WAVEMETER_INLINE result percent_change(const result& baseline, const result& value) {
  static const auto& from_zero =
      immortal(result{missing_value, make_remark(missing_cause::zero_divisor, "the baseline is zero")});
  result moved = difference(baseline, value);
  if (!moved) return moved;
  const double percent = 100 * *moved / std::abs(*baseline);
  return std::isfinite(percent) ? result{percent} : from_zero;
}

WAVEMETER_INLINE std::vector<std::size_t> main_columns(const report_table& table) {
  std::vector<std::size_t> averages;
  std::vector<std::size_t> fallback;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (table.columns[i].role == column_kind::average) averages.push_back(i);
    if (i == 0 || table.columns[i].role == column_kind::middle) fallback = {i};
  }
  return averages.empty() ? fallback : averages;
}

WAVEMETER_INLINE double jitter(double mean, double std_dev) {
  return std_dev <= std::abs(mean) / 4 ? std_dev : 0;
}

WAVEMETER_INLINE double noise_in(const report& found, const report_table& table, std::size_t cell) {
  // Between the launches of different kernels, a spread is no noise.
  const bool is_one_kernel = found.kernels == 1 || found.by == grouping::kernel || found.by == grouping::grid;
  return table.spreads.empty() || !is_one_kernel ? 0 : jitter(*table.values[cell], table.spreads[cell]);
}

WAVEMETER_INLINE trend trend_of(direction better, double baseline, double value, double noise) {
  if (std::abs(value - baseline) <= noise) return trend::noise;
  if (better == direction::neither) return trend::changed;
  return (value > baseline) == (better == direction::higher) ? trend::better : trend::worse;
}

WAVEMETER_INLINE direction direction_in(const report& found, std::string_view key) {
  const auto said = found.better.find(key.substr(0, key.find('[')));
  return said != found.better.end() ? said->second : direction::neither;
}

WAVEMETER_INLINE trend trend_of(const comparison& compared, std::size_t run, std::size_t table,
                                std::size_t row, std::size_t column, std::size_t group) {
  const auto noise_of = [&](const report& found) {
    return noise_in(found, found.tables[table], found.tables[table].index_of(row, column, group));
  };
  const report& base = compared.aligned.front();
  const report& other = compared.aligned[run];
  return trend_of(direction_in(base, base.tables[table].rows[row].key_in(column)),
                  *base.tables[table].at(row, column, group), *other.tables[table].at(row, column, group),
                  std::max(noise_of(base), noise_of(other)));
}

/// Adds the changes and the losses in one row and column of the aligned runs.
inline void add_row_changes(comparison& compared, std::size_t table, std::size_t row, std::size_t column) {
  const report& first = compared.aligned.front();
  const report_table& base = first.tables[table];
  const report_row& shown = base.rows[row];
  const std::string name =
      base.per_channel ? concat(base.columns[column].title, ", channel ", shown.name) : shown.name;
  for (std::size_t run = 1; run < compared.aligned.size(); ++run) {
    for (std::size_t group = 0; group < first.groups.size(); ++group) {
      const result& before = base.at(row, column, group);
      const result& after = compared.aligned[run].tables[table].at(row, column, group);
      if (before && !after && compared.aligned[run].groups[group].dispatches != 0) {
        const std::string metric =
            shown.key_in(column).empty() ? concat(shown.id, ' ', name) : std::string{shown.key_in(column)};
        compared.losses.push_back(
            {run, first.by, first.groups[group].name, metric, std::string{after.why()}});
      }
      if (!before || !after) continue;
      ++compared.compared;
      if (*before == *after) continue;
      compared.changes.push_back(
          {run, first.groups[group].name, shown.id, name, std::string{shown.key_in(column)},
           base.unit_of(shown, column), *before, *after, percent_change(before, after), base.per_channel,
           direction_in(first, shown.key_in(column)), trend_of(compared, run, table, row, column, group)});
    }
  }
}

inline void add_lost_groups(comparison& compared) {
  const report& first = compared.aligned.front();
  for (std::size_t run = 1; run < compared.aligned.size(); ++run) {
    for (std::size_t group = 0; group < first.groups.size(); ++group) {
      if (first.groups[group].dispatches != 0 && compared.aligned[run].groups[group].dispatches == 0)
        compared.losses.push_back({.run = run, .kind = first.by, .group = first.groups[group].name});
    }
  }
}

WAVEMETER_INLINE void find_changes(comparison& compared) {
  add_lost_groups(compared);
  const std::vector<report_table>& tables = compared.aligned.front().tables;
  std::unordered_set<std::string_view> seen;
  for (std::size_t table = 0; table < tables.size(); ++table) {
    const report_table& base = tables[table];
    for (std::size_t row = 0; holds_metrics(base.style) && row < base.rows.size(); ++row) {
      for (std::size_t column = 0; column < base.columns.size(); ++column) {
        const std::string_view key = base.rows[row].key_in(column);
        if (base.columns[column].role == column_kind::average && (key.empty() || seen.insert(key).second))
          add_row_changes(compared, table, row, column);
      }
    }
  }
  detail::sort_stably(compared.changes, [](const change& a, const change& b) {
    return std::abs(a.percent.value_or(0)) > std::abs(b.percent.value_or(0));
  });
}

WAVEMETER_INLINE std::vector<const change*> leading_changes(std::span<const change> changes,
                                                            std::size_t most) {
  const auto is_minor = [](const change& each) { return each.per_channel || each.verdict == trend::noise; };
  const bool only_minor = std::ranges::all_of(changes, is_minor);
  std::vector<const change*> leading;
  for (const bool from_zero : {false, true}) {
    const std::size_t end = leading.size() + (from_zero ? (most + 1) / 2 : most);
    for (const change& each : changes) {
      if (most != 0 && leading.size() == end) break;
      if (each.percent.has_value() != from_zero && (only_minor || !is_minor(each))) leading.push_back(&each);
    }
  }
  return leading;
}

inline void name_apart(std::vector<report>& runs) {
  std::unordered_set<std::string> seen;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    while (!seen.insert(runs[i].run).second) runs[i].run += concat(" (", i + 1, ')');
  }
}

inline report_table table_of_changes(const report_table& base, const report_table& other,
                                     std::size_t groups) {
  const std::vector<std::size_t> main = main_columns(base);
  report_table out = base;
  out.columns.clear();
  out.values.clear();
  out.spreads.clear();
  for (const std::size_t column : main) {
    const report_column& shown = base.columns[column];
    out.columns.push_back({.title = shown.title + " Change", .unit = shown.unit});
    out.columns.push_back({.title = shown.title + " Change (%)", .unit = "%"});
  }
  for (report_row& row : out.rows) {
    std::vector<std::string> keys;
    for (const std::size_t column : main) keys.insert(keys.end(), 2, std::string{row.key_in(column)});
    row.keys = std::move(keys);
    row.text.clear();
  }
  for (std::size_t group = 0; group < (base.grouped ? groups : 1); ++group) {
    for (std::size_t row = 0; row < base.rows.size(); ++row) {
      for (const std::size_t column : main) {
        out.values.push_back(difference(base.at(row, column, group), other.at(row, column, group)));
        out.values.push_back(percent_change(base.at(row, column, group), other.at(row, column, group)));
      }
    }
  }
  return out;
}

WAVEMETER_INLINE report changes_of(const comparison& compared, std::size_t run) {
  const report& base = compared.aligned.front();
  const report& other = compared.aligned.at(run);
  report out{.run = other.run, .by = other.by, .groups = other.groups};
  for (std::size_t i = 0; i < base.tables.size(); ++i) {
    if (base.tables[i].style != table_style::system)
      out.tables.push_back(table_of_changes(base.tables[i], other.tables[i], out.groups.size()));
  }
  return out;
}

}  // namespace detail

WAVEMETER_INLINE std::vector<change> comparison::beyond(double percent) const {
  std::vector<change> out;
  for (const change& each : changes) {
    if (!each.percent || std::abs(*each.percent) > percent) out.push_back(each);
  }
  return out;
}

WAVEMETER_INLINE std::vector<change> comparison::worse(double percent) const {
  std::vector<change> out = beyond(percent);
  std::erase_if(out, [](const change& each) {
    return detail::trend_of(each.better, each.baseline, each.value, 0) != trend::worse;
  });
  return out;
}

WAVEMETER_INLINE std::string loss::text() const {
  std::string whose =
      kind == grouping::none ? "every dispatch" : detail::concat(detail::name_of_grouping(kind), ' ', group);
  if (metric.empty()) return whose;
  return detail::concat(metric, kind == grouping::none ? "" : " of " + whose, " (", why, ')');
}

WAVEMETER_INLINE comparison compare(std::vector<report> runs) { return compare(std::move(runs), {}); }

WAVEMETER_INLINE comparison compare(std::vector<report> runs, std::span<const kernel_pair> pairs) {
  if (runs.size() < 2) throw error{"a comparison needs two runs or more", error_kind::usage};
  for (const report& run : runs) {
    if (run.per != runs[0].per || run.by != runs[0].by)
      throw error{"the runs of a comparison need the same normalisation and grouping", error_kind::usage};
  }
  detail::name_apart(runs);
  comparison out{.runs = std::move(runs)};
  out.aligned =
      pairs.empty() ? detail::align(out.runs) : detail::align(detail::with_old_names(out.runs, pairs));
  detail::find_kernel_changes(out);
  detail::find_changes(out);
  return out;
}

}  // namespace wavemeter
