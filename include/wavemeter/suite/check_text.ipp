#pragma once

#include <wavemeter/core/fmt.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/suite/check_text.hpp>
#include <wavemeter/write/escape.hpp>
#include <wavemeter/write/text_table.hpp>

#include <array>
#include <cmath>

namespace wavemeter {
namespace detail {

inline std::size_t count_of(const check_report& checked, check_outcome outcome) {
  return static_cast<std::size_t>(
      std::count_if(checked.workloads.begin(), checked.workloads.end(),
                    [&](const workload_check& one) { return one.outcome == outcome; }));
}

inline std::string difference_line(const check_difference& change) {
  const auto shown = [](const std::string& side) { return side.empty() ? "nothing" : side; };
  std::string line =
      fmt::format("{} {}{}: saved {}, now {}", change.key, change.column,
                  change.kernel ? " of " + *change.kernel : "", shown(change.saved), shown(change.now));
  const double saved = parse_number(change.saved).value_or(0);
  if (const auto now = parse_number(change.now); now && saved != 0) {
    line += fmt::format(" ({:+.3g}%)", 100 * (*now - saved) / std::abs(saved));
  }
  return terminal_safe(line);
}

inline std::string check_verdict(const workload_check& one) {
  return one.differences.empty() ? one.reason : counted(one.differences.size(), "difference", "differences");
}

inline std::string closing_count(const check_report& checked) {
  const std::size_t updated = count_of(checked, check_outcome::updated);
  const std::size_t failed =
      count_of(checked, check_outcome::different) + count_of(checked, check_outcome::broken);
  std::string line = fmt::format(
      "{}: {} {}, {} failed, {} skipped", counted(checked.workloads.size(), "workload", "workloads"),
      updated > 0 ? updated : count_of(checked, check_outcome::passed), updated > 0 ? "updated" : "passed",
      failed, count_of(checked, check_outcome::skipped));
  if (checked.passed_before > 0) line += fmt::format("; {} more passed before", checked.passed_before);
  return line;
}

inline std::string junit_case(const workload_check& one) {
  std::string inside;
  if (one.outcome == check_outcome::skipped) inside = "<skipped/>";
  if (one.failed()) {
    std::string details = one.reason;
    for (const check_difference& change : one.differences) details += difference_line(change) + '\n';
    inside = fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                         one.outcome == check_outcome::broken ? "error" : "failure",
                         xml_escaped(check_verdict(one)), xml_escaped(details));
  }
  return fmt::format(R"(    <testcase classname="wavemeter.check" name="{}" time="{:.3f}">{}</testcase>)",
                     xml_escaped(one.name), one.seconds, inside);
}

}  // namespace detail

WAVEMETER_INLINE std::string to_text(const check_report& checked, const text_style& style) {
  // Indexed by `check_outcome`.
  constexpr std::array<std::pair<std::string_view, tone>, 5> labels{{{"ok     ", tone::good},
                                                                     {"updated", tone::good},
                                                                     {"skipped", tone::faint},
                                                                     {"FAILED ", tone::caution},
                                                                     {"FAILED ", tone::caution}}};
  std::string out;
  for (const workload_check& one : checked.workloads) {
    const auto& [label, look] = labels.at(static_cast<std::size_t>(one.outcome));
    const std::string verdict = detail::check_verdict(one);
    out += fmt::format("{} {}\n", painted(label, look, style),
                       terminal_safe(verdict.empty() ? one.name : fmt::format("{}: {}", one.name, verdict)));
    for (const check_difference& change : one.differences) {
      out += fmt::format("          {}\n", detail::difference_line(change));
    }
  }
  return out + painted(detail::closing_count(checked), tone::strong, style) + '\n';
}

WAVEMETER_INLINE std::string to_junit(const check_report& checked) {
  using detail::count_of;
  double seconds = 0;
  std::string cases;
  for (const workload_check& one : checked.workloads) {
    seconds += one.seconds;
    cases += detail::junit_case(one) + '\n';
  }
  const std::string counts = fmt::format(
      R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", checked.workloads.size(),
      count_of(checked, check_outcome::different), count_of(checked, check_outcome::broken),
      count_of(checked, check_outcome::skipped), seconds);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite name="wavemeter check" {0}>
{1}  </testsuite>
</testsuites>
)",
                     counts, cases);
}

}  // namespace wavemeter
