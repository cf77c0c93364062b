#include "print.hpp"

#include <command_line/console.hpp>

#include <wavemeter/write/escape.hpp>

#include <fmt/ranges.h>

#include <cmath>
#include <iterator>

namespace onednn {
namespace {

using fit = wavemeter::column_fit;
using logs::csv_number;
using logs::text_number;
using words = std::vector<std::string>;

constexpr unsigned ms_decimals = 4;

/// The fields of `key` that the grouping uses.
words labels(const group_key& key, grouping by) {
  if (by == grouping::kind) return {key.kind};
  if (by == grouping::implementation) return {key.kind, key.implementation};
  return {key.kind, key.propagation, key.problem};
}

std::string implementations(const group& one) { return fmt::to_string(fmt::join(one.implementations, " ")); }

std::string csv_header(grouping by, std::string_view rest) {
  return fmt::format("{},{}\n",
                     fmt::join(labels({"kind", "implementation", "prop_kind", "problem"}, by), ","), rest);
}

std::string csv_row(const group_key& key, grouping by, const words& rest) {
  words fields = labels(key, by);
  for (std::string& field : fields) field = wavemeter::csv_field(field);
  fields.insert(fields.end(), rest.begin(), rest.end());
  return logs::csv_line(fields);
}

/// A text table whose rows start with a group's labels.
class group_table {
 public:
  group_table(grouping by, const std::vector<wavemeter::text_column>& rest)
      : by_{by}, table_{columns(by, rest)} {}

  void add(const group_key& key, const words& rest) {
    const words start = labels(key, by_);
    std::vector<wavemeter::text_cell> cells(start.begin(), start.end());
    cells.insert(cells.end(), rest.begin(), rest.end());
    table_.add_row(std::move(cells));
  }

  [[nodiscard]] std::string render() const { return table_.render(cli::stdout_style()); }

 private:
  static std::vector<wavemeter::text_column> columns(grouping by,
                                                     const std::vector<wavemeter::text_column>& rest) {
    std::vector<wavemeter::text_column> all;
    for (const std::string& title : labels({"Kind", "Implementation", "Propagation", "Problem"}, by)) {
      all.push_back({title, title == "Problem" ? fit::wrap : fit::left});
    }
    all.insert(all.end(), rest.begin(), rest.end());
    return all;
  }

  grouping by_;
  wavemeter::text_table table_;
};

std::string heading(std::string_view title) { return logs::heading(title, cli::stdout_style()); }

std::string totals(const timing& time) {
  return fmt::format("{} {}, {} ms", text_number(time.count, 0), time.count == 1 ? "execution" : "executions",
                     wavemeter::exact_number(time.ms));
}

std::string with_sign(double value, unsigned decimals) {
  return fmt::format("{}{}", value > 0 ? "+" : "", text_number(value, decimals));
}

std::string summary_as_csv(const component_timings& timings, const listing& how) {
  const bool lists_implementations = how.by == grouping::problem;
  std::string out = csv_header(how.by, fmt::format("{}count,ms,mean_ms,min_ms,max_ms",
                                                   lists_implementations ? "implementation," : ""));
  for (const group& one : how.output.listed(timings.groups)) {
    const auto& [count, ms, mean_ms, min_ms, max_ms] = one.time;
    words fields{csv_number(count), csv_number(ms), csv_number(mean_ms), csv_number(min_ms),
                 csv_number(max_ms)};
    if (lists_implementations) fields.insert(fields.begin(), wavemeter::csv_field(implementations(one)));
    out += csv_row(one.key, how.by, fields);
  }
  return out;
}

std::string summary_as_text(const component_timings& timings, const listing& how) {
  std::string out = heading(fmt::format("{}: {}", how.title, totals(timings.total)));
  if (timings.groups.empty()) return out;
  const bool lists_implementations = how.by == grouping::problem;
  std::vector<wavemeter::text_column> columns{
      {"Count", fit::right}, {"ms", fit::right}, {"%", fit::right}, {"Mean ms", fit::right}};
  if (lists_implementations) columns.insert(columns.begin(), {"Implementation", fit::wrap});
  group_table table{how.by, columns};
  for (const group& one : how.output.listed(timings.groups)) {
    words cells{text_number(one.time.count, 0), text_number(one.time.ms, ms_decimals),
                text_number(100 * one.time.ms / timings.total.ms, 1),
                text_number(one.time.mean_ms, ms_decimals)};
    if (lists_implementations) cells.insert(cells.begin(), implementations(one));
    table.add(one.key, cells);
  }
  return fmt::format("{}\n{}{}", out, table.render(), how.output.remainder(timings.groups));
}

std::string comparison_as_csv(const std::vector<change>& changes, const listing& how) {
  std::string out = csv_header(how.by,
                               "baseline_count,baseline_ms,count,ms,change_ms,change_percent_per_call,"
                               "implementation_before,implementation_after,implementation_changed");
  for (const change& one : how.output.listed(changes)) {
    out += csv_row(
        one.key, how.by,
        {csv_number(one.before.time.count), csv_number(one.before.time.ms), csv_number(one.after.time.count),
         csv_number(one.after.time.ms), csv_number(one.ms()), csv_number(one.percent_per_call()),
         wavemeter::csv_field(implementations(one.before)), wavemeter::csv_field(implementations(one.after)),
         one.has_new_implementation() ? "yes" : "no"});
  }
  return out;
}

std::string times_table(const std::vector<change>& changes, const listing& how) {
  group_table table{how.by,
                    {{"Count", fit::right},
                     {"ms before", fit::right},
                     {"ms after", fit::right},
                     {"Change", fit::right},
                     {"% per call", fit::right}}};
  for (const change& one : how.output.listed(changes)) {
    const timing& before = one.before.time;
    const timing& after = one.after.time;
    const std::string was = before.count == after.count ? "" : text_number(before.count, 0) + " > ";
    table.add(one.key, {was + text_number(after.count, 0), text_number(before.ms, ms_decimals),
                        text_number(after.ms, ms_decimals), with_sign(one.ms(), ms_decimals),
                        with_sign(one.percent_per_call(), 1)});
  }
  return table.render();
}

std::string implementations_table(const std::vector<change>& changes, const listing& how) {
  group_table table{how.by, {{"Before", fit::wrap}, {"After", fit::wrap}, {"Change ms", fit::right}}};
  for (const change& one : how.output.listed(changes)) {
    table.add(one.key,
              {implementations(one.before), implementations(one.after), with_sign(one.ms(), ms_decimals)});
  }
  return table.render();
}

std::string comparison_as_text(const std::vector<change>& changes, const listing& how) {
  std::vector<change> slower;
  std::vector<change> faster;
  std::vector<change> replaced;
  std::copy_if(changes.begin(), changes.end(), std::back_inserter(slower),
               [](auto& one) { return one.ms() > 0; });
  std::copy_if(changes.rbegin(), changes.rend(), std::back_inserter(faster),
               [](auto& one) { return one.ms() < 0; });
  std::copy_if(changes.begin(), changes.end(), std::back_inserter(replaced),
               [](const change& one) { return one.has_new_implementation(); });
  const auto section = [&](std::string_view title, const std::vector<change>& rows, auto table) {
    if (rows.empty()) return fmt::format("\n{}: none\n", title);
    return fmt::format("\n{}{}{}", heading(title), table(rows, how), how.output.remainder(rows));
  };
  return section("Slower", slower, times_table) +
         section("Implementation changed", replaced, implementations_table) +
         section("Faster", faster, times_table);
}

}  // namespace

std::string summary_of(const component_timings& timings, const listing& how) {
  return how.output.as == logs::format::csv ? summary_as_csv(timings, how) : summary_as_text(timings, how);
}

std::string comparison_of(const component_timings& before, const component_timings& after,
                          const listing& how) {
  const std::vector<change> changes = compare(before, after);
  if (how.output.as == logs::format::csv) return comparison_as_csv(changes, how);
  return heading(fmt::format("{} before: {}", how.title, totals(before.total))) +
         heading(fmt::format("{} after:  {}", how.title, totals(after.total))) +
         comparison_as_text(changes, how);
}

std::string other_lines(const component_timings& others) {
  wavemeter::text_table table{{{"Other lines", fit::left}, {"Count", fit::right}, {"ms", fit::right}}};
  for (const group& one : others.groups) {
    const std::string ms = std::isnan(one.time.ms) ? "" : text_number(one.time.ms, ms_decimals);
    table.add_row({one.key.kind, text_number(one.time.count, 0), ms});
  }
  return table.render(cli::stdout_style());
}

}  // namespace onednn
