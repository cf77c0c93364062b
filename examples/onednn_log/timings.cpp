#include "timings.hpp"

#include "../logs/output.hpp"
#include "metrics.hpp"
#include "verbose.hpp"

#include <wavemeter/core/numbers.hpp>
#include <wavemeter/eval/recorder.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

namespace onednn {
namespace {

namespace wm = wavemeter;

/// Records each group as the recorder would a kernel.
class group_recorder {
 public:
  explicit group_recorder(grouping by) : by_{by} {}

  void add(const event& line, std::uint64_t repeats) {
    entry& found = entry_for(line);
    logs::add_distinct(found.labels.implementations, line.implementation);
    recorder_.add(metrics::repeats, repeats);
    if (line.ms) {
      const double ns = *line.ms * 1e6;
      recorder_.add(metrics::nanoseconds, std::floor(ns));
      recorder_.add(metrics::femtoseconds, remainder_in_femtoseconds(ns));
    }
    recorder_.commit(found.handle);
  }

  component_timings finish() {
    const wm::summary& results = recorder_.results();
    component_timings found;
    if (!entries_.empty()) found.total = timing_from(results.values());
    for (auto& [name, one] : entries_) {
      one.labels.time = timing_from(results.values(name));
      std::sort(one.labels.implementations.begin(), one.labels.implementations.end());
      found.groups.push_back(std::move(one.labels));
    }
    const auto length = [](const group& one) { return std::isnan(one.time.ms) ? -1 : one.time.ms; };
    std::sort(found.groups.begin(), found.groups.end(), [&](const group& a, const group& b) {
      return length(a) != length(b) ? length(a) > length(b) : a.key < b.key;
    });
    return found;
  }

 private:
  struct entry {
    wm::kernel_handle handle;
    group labels;
  };

  /// From a second on, a double's last digits are noise at this scale, and oneDNN prints none that fine.
  static double remainder_in_femtoseconds(double ns) {
    const double step = ns < 1e9 ? 1 : 1e6;
    return std::round((ns - std::floor(ns)) * 1e6 / step) * step;
  }

  static timing timing_from(const std::vector<wm::result>& values) {
    const auto at = [&](std::size_t i) { return values.at(i).value_or(no_time); };
    // Past nine seconds, a total has more digits than a double; the rounding of the last must not show.
    const double ms = wm::parse_number(fmt::format("{:.15g}", at(1))).value_or(at(1));
    return {.count = at(0), .ms = ms, .mean_ms = at(2), .min_ms = at(3), .max_ms = at(4)};
  }

  entry& entry_for(const event& line) {
    const auto only = [this](grouping wanted, std::string_view field) { return by_ == wanted ? field : ""; };
    const std::string_view implementation = only(grouping::implementation, line.implementation);
    const std::string_view propagation = only(grouping::problem, line.propagation);
    const std::string_view problem = only(grouping::problem, line.problem);
    name_.clear();
    for (const std::string_view field : {line.kind, implementation, propagation, problem})
      name_.append(field) += ',';
    if (const auto known = entries_.find(name_); known != entries_.end()) return known->second;

    group_key key{std::string{line.kind}, std::string{implementation}, std::string{propagation},
                  std::string{problem}};
    return entries_.emplace(name_, entry{recorder_.kernel(name_), {.key = std::move(key)}}).first->second;
  }

  grouping by_;
  wm::recorder<metrics::execution> recorder_{
      {metrics::count, metrics::total_ms, metrics::mean_ms, metrics::min_ms, metrics::max_ms}};
  std::unordered_map<std::string, entry> entries_;
  std::string name_;
};

double between(auto formula, double before, double after) {
  return wm::value_of(formula, wm::record{metrics::before = before, metrics::after = after});
}

/// The lines that are not as their template says.
class line_faults {
 public:
  void note(const std::optional<event>& line, const std::string& path, const logs::record& found) {
    if (!line) incomplete_.add(path, found);
    if (line && line->extra != surplus::none) too_long_[line->extra].add(path, found);
  }

  [[nodiscard]] std::vector<std::string> warnings() const {
    std::vector<std::string> said;
    if (incomplete_.count() > 0) said.push_back(incomplete_.message("incomplete line", "incomplete lines"));
    for (const auto& [extra, lines] : too_long_) {
      said.push_back(lines.message("line has more fields than its template,",
                                   "lines have more fields than their template,", fate_of(extra)));
    }
    return said;
  }

 private:
  static std::string_view fate_of(surplus extra) {
    if (extra == surplus::decimal_comma)
      return "probably from a locale with a decimal comma: a time such as 12,75 was read as 12.75";
    if (extra == surplus::before_time)
      return "probably from a comma in a field: the last two were read as the problem and the time";
    return "and several numbers at the end: left out, as the time is unclear";
  }

  logs::faulty_records incomplete_;
  std::map<surplus, logs::faulty_records> too_long_;
};

}  // namespace

log_timings read_timings(const std::string& path, grouping by) {
  group_recorder primitives{by};
  group_recorder graphs{grouping::kind};
  group_recorder others{grouping::kind};
  verbose_parser parser;
  line_faults faults;
  bool has_records = false;
  logs::scan(path, markers, [&](const logs::record& found) {
    has_records = true;
    const std::optional<event> line = parser.parse(found);
    faults.note(line, path, found);
    if (!line || line->extra == surplus::unclear_time) return;
    if (line->operation != "exec") {
      others.add({.kind = line->operation, .ms = line->ms}, found.repeats);
    } else {
      (line->is_graph ? graphs : primitives).add(*line, found.repeats);
    }
  });
  if (!has_records)
    throw wm::error{{.file = logs::display_name(path)}, "no oneDNN lines; run with ONEDNN_VERBOSE=1"};

  return {.primitives = primitives.finish(),
          .graphs = graphs.finish(),
          .others = others.finish(),
          .warnings = faults.warnings()};
}

double change::ms() const { return between(metrics::change, before.time.ms, after.time.ms); }

double change::percent_per_call() const {
  return between(metrics::change_percent, before.time.mean_ms, after.time.mean_ms);
}

bool change::has_new_implementation() const {
  return before.time.count > 0 && after.time.count > 0 && before.implementations != after.implementations;
}

std::vector<change> compare(const component_timings& before, const component_timings& after) {
  std::map<group_key, change> matched;
  for (const group& one : before.groups) matched[one.key].before = one;
  for (const group& one : after.groups) matched[one.key].after = one;
  std::vector<change> changes;
  for (auto& [key, one] : matched) {
    one.key = key;
    changes.push_back(std::move(one));
  }
  std::ranges::sort(changes, [](const change& a, const change& b) {
    return a.ms() != b.ms() ? a.ms() > b.ms() : a.key < b.key;
  });
  return changes;
}

}  // namespace onednn
