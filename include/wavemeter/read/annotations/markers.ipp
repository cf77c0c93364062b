#pragma once

#include <wavemeter/read/annotations/markers.hpp>
#include <wavemeter/read/csv/csv_scan.hpp>
#include <wavemeter/read/csv/named_fields.hpp>
#include <wavemeter/read/io/limits.hpp>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace wavemeter::detail {

/// What a range's text says.
struct marker_label {
  /// One name, or with `is_path` all the names from the root, with slashes between.
  std::string name{};
  bool is_path = false;
  std::string backend{};
  /// For a range without a place in the source: the thread that started its work.
  std::optional<std::uint64_t> launching_thread{};
};

/// `name:file:line|seqNr=|tid=|ftid=|ltid=|scope=|args=|backend`, where `n/a` may stand for the place.
inline marker_label flat_label(std::string_view text) {
  const std::vector<std::string_view> fields = split(text, '|');
  std::string_view name = fields.front();
  const bool has_place = !name.ends_with(":n/a");
  for (int colons = has_place ? 2 : 1; colons > 0 && name.find(':') != std::string_view::npos; --colons)
    name = name.substr(0, name.rfind(':'));
  marker_label label{.name = replace_all(name, "/", "%2F")};
  if (fields.back().find('=') == std::string_view::npos) label.backend = fields.back();
  for (const std::string_view field : fields) {
    if (!has_place && field.starts_with("ltid=")) label.launching_thread = parse_count(field.substr(5));
  }
  return label;
}

inline marker_label label_of(std::string_view text, const std::string& backend) {
  if (text.find("|seqNr=") != std::string_view::npos) return flat_label(text);
  // The older form is `a/b:#1@file:line/#1@file:line`, and names may hold colons.
  const std::size_t contexts = text.find(":#");
  const std::size_t sign = text.find('@', contexts);
  if (sign != std::string_view::npos && parse_count(text.substr(contexts + 2, sign - contexts - 2)))
    return {std::string{text.substr(0, contexts)}, true, backend.empty() ? "torch" : backend};
  return {replace_all(replace_all(text, "%", "%25"), "/", "%2F")};
}

/// Nests the ranges of one process.
class range_nester {
 public:
  struct range {
    std::uint64_t thread = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t correlation = 0;
    marker_label label{};
    /// Of its row in the file.
    std::uint64_t offset = 0;
    range* parent = nullptr;
    std::uint32_t node = no_operator;
    std::size_t depth = 0;

    [[nodiscard]] bool holds(const range& inner) const { return start <= inner.start && inner.end <= end; }
  };

  void add(range added) { ranges_.push_back(std::move(added)); }

  void nest_into(process_ranges& process) {
    std::sort(ranges_.begin(), ranges_.end(), [](const range& a, const range& b) {
      return std::tie(a.thread, a.start, b.end, a.correlation) <
             std::tie(b.thread, b.start, a.end, b.correlation);
    });
    for (std::size_t i = 1; i < ranges_.size(); ++i) {
      if (ranges_[i - 1].thread == ranges_[i].thread)
        ranges_[i].parent = holder_from(&ranges_[i - 1], ranges_[i]);
    }
    // Apart, since a search must not climb out of its thread.
    std::vector<std::pair<range*, range*>> adopted;
    for (range& each : ranges_) {
      if (each.parent == nullptr && each.label.launching_thread.value_or(each.thread) != each.thread)
        adopted.emplace_back(&each, launcher_of(each));
    }
    for (const auto& [each, parent] : adopted) each->parent = parent;
    for (range& each : ranges_) {
      place(each, process.tree, 0);
      process.tree.count_calls(each.node, each.label.backend, 1);
      process.node_of_correlation.emplace(static_cast<std::uint32_t>(each.correlation), each.node);
    }
  }

 private:
  static void check_depth(const range& at, std::size_t depth) {
    if (depth > max_range_depth)
      throw row_fault{at.offset, 0, concat("the ranges nest deeper than the limit of ", max_range_depth)};
  }

  static range* holder_from(range* outer, const range& inner) {
    for (std::size_t climbed = 0; outer != nullptr && !outer->holds(inner); outer = outer->parent)
      check_depth(inner, ++climbed);
    return outer;
  }

  /// The backward pass runs in a thread of its own, and belongs under the call that waits for it.
  range* launcher_of(const range& root) {
    const std::pair place{root.label.launching_thread.value_or(0), root.start};
    const auto after = std::partition_point(ranges_.begin(), ranges_.end(), [&](const range& each) {
      return std::pair{each.thread, each.start} <= place;
    });
    if (after == ranges_.begin() || std::prev(after)->thread != place.first) return nullptr;
    return holder_from(&*std::prev(after), root);
  }

  static void place(range& each, operator_tree& tree, std::size_t climbed) {
    if (each.node != no_operator) return;
    check_depth(each, climbed);
    if (each.label.is_path) {
      for (const std::string_view name : split(each.label.name, '/')) {
        check_depth(each, ++each.depth);
        each.node = tree.child(each.node, name);
      }
      if (each.node != no_operator) return;
    }
    if (each.parent != nullptr) place(*each.parent, tree, climbed + 1);
    each.depth = each.parent != nullptr ? each.parent->depth + 1 : 1;
    check_depth(each, each.depth);
    each.node = tree.child(each.parent != nullptr ? each.parent->node : no_operator, each.label.name);
  }

  std::vector<range> ranges_;
};

WAVEMETER_INLINE std::vector<process_ranges> read_markers(const csv_file& file) {
  const named_field text = named_field::required(file, "Function");
  const named_field thread = named_field::required(file, "Thread_Id");
  const named_field correlation = named_field::required(file, "Correlation_Id");
  const named_field start = named_field::required(file, "Start_Timestamp");
  const named_field end = named_field::required(file, "End_Timestamp");
  const named_field pid{file, "Process_Id"};
  const named_field guid{file, "Guid"};
  const named_field backend{file, "Backend"};
  std::map<std::pair<std::string, std::string>, range_nester> nesters;
  scan_rows(file, [&](const csv_row& row) {
    range_nester::range read{thread.whole_number(row),
                             start.whole_number(row),
                             end.whole_number(row),
                             correlation.whole_number(row),
                             label_of(text.text(row), backend.text(row)),
                             row.offset};
    if (read.end < read.start) throw row_fault{row.offset, 0, "the range ends before it starts"};
    nesters[{pid.text(row), guid.text(row)}].add(std::move(read));
  });
  std::vector<process_ranges> processes;
  try {
    for (auto& [name, nester] : nesters)
      nester.nest_into(processes.emplace_back(process_ranges{name.first, name.second}));
  } catch (const row_fault& fault) {
    throw fault.located_in(file.text);
  }
  return processes;
}

}  // namespace wavemeter::detail
