#include "timings.hpp"

#include "../logs/fields.hpp"
#include "../logs/output.hpp"
#include "metrics.hpp"
#include "verbose.hpp"

#include <wavemeter/core/numbers.hpp>
#include <wavemeter/eval/direct_recorder.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <unordered_map>

namespace onednn {
namespace {

namespace wm = wavemeter;

using time_recorder = wm::direct_recorder<metrics::count, metrics::total_ms, metrics::mean_ms,
                                          metrics::min_ms, metrics::max_ms>;

class group_recorder {
 public:
  explicit group_recorder(grouping by) : by_{by} {}

  void add(const event& line, std::uint64_t repeats) {
    entry& found = entry_for(line);
    logs::add_distinct(found.labels.implementations, line.implementation);
    const double ns = line.ms.value_or(no_time) * 1e6;
    found.times.commit(wm::record{metrics::repeats = static_cast<double>(repeats),
                                  metrics::nanoseconds = std::floor(ns),
                                  metrics::femtoseconds = remainder_in_femtoseconds(ns)});
  }

  component_timings finish() {
    component_timings found;
    time_recorder all;
    for (entry& one : entries_) {
      all.merge(one.times);
      one.labels.time = timing_from(one.times);
      std::sort(one.labels.implementations.begin(), one.labels.implementations.end());
      found.groups.push_back(std::move(one.labels));
    }
    if (!entries_.empty()) found.total = timing_from(all);
    const auto length = [](const group& one) { return std::isnan(one.time.ms) ? -1 : one.time.ms; };
    std::sort(found.groups.begin(), found.groups.end(), [&](const group& a, const group& b) {
      return length(a) != length(b) ? length(a) > length(b) : a.key < b.key;
    });
    return found;
  }

 private:
  struct entry {
    group labels{};
    time_recorder times{};
  };

  /// The members of a `group_key`.
  struct labels_view {
    std::array<std::string_view, 4> parts;

    bool operator==(const labels_view& other) const {
      return std::ranges::equal(parts, other.parts, [](auto a, auto b) { return logs::same_word(a, b); });
    }
  };
  struct labels_hash {
    std::size_t operator()(const labels_view& labels) const {
      std::size_t hash = 0;
      for (const std::string_view part : labels.parts)
        hash = hash * 131 + (part.size() <= 8 ? logs::short_code(part) : std::hash<std::string_view>{}(part));
      return hash;
    }
  };

  /// From a second on, a double's last digits are noise at this scale, and oneDNN prints none that fine.
  static double remainder_in_femtoseconds(double ns) {
    const double step = ns < 1e9 ? 1 : 1e6;
    return std::round((ns - std::floor(ns)) * 1e6 / step) * step;
  }

  static timing timing_from(const time_recorder& times) {
    const auto values = times.values();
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
    const labels_view wanted{line.kind, implementation, propagation, problem};
    if (const auto known = by_labels_.find(wanted); known != by_labels_.end()) return *known->second;

    group_key key{std::string{line.kind}, std::string{implementation}, std::string{propagation},
                  std::string{problem}};
    entry& added = entries_.emplace_back(entry{{.key = std::move(key)}});
    const group_key& kept = added.labels.key;
    by_labels_.emplace(labels_view{kept.kind, kept.implementation, kept.propagation, kept.problem}, &added);
    return added;
  }

  grouping by_;
  std::deque<entry> entries_;
  /// The keys point into the entries.
  std::unordered_map<labels_view, entry*, labels_hash> by_labels_;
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
