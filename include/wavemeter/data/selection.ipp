#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/missing.hpp>
#include <wavemeter/core/numbers.hpp>
#include <wavemeter/core/text.hpp>
#include <wavemeter/data/selection.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

namespace wavemeter {
namespace detail {

/// One value of a selection flag: the numbers from `first` to `last`.
struct wanted_range {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::string label{};
};

inline wanted_range parse_wanted_range(std::string_view what, std::string_view text) {
  constexpr auto no_end = std::numeric_limits<std::uint64_t>::max();
  const auto number = [&](std::string_view part) -> std::uint64_t {
    const auto value = parse_count(trim(part));
    if (value && *value != no_end) return *value;
    throw error{concat('\'', text, "' does not select a ", what, ": write 2, 2-7 or '> 2'"),
                error_kind::usage};
  };
  const std::string_view spec = trim(text);
  const std::string label = concat(what, ' ', spec);
  if (spec.starts_with(">=")) return {number(spec.substr(2)), no_end, label};
  if (spec.starts_with('>')) return {number(spec.substr(1)) + 1, no_end, label};
  if (spec.starts_with("<=")) return {0, number(spec.substr(2)), label};
  if (spec.starts_with('<')) {
    const std::uint64_t bound = number(spec.substr(1));
    return bound == 0 ? wanted_range{1, 0, label} : wanted_range{0, bound - 1, label};
  }
  const std::size_t dash = spec.find('-');
  if (dash == std::string_view::npos) return {number(spec), number(spec), label};
  return {number(spec.substr(0, dash)), number(spec.substr(dash + 1)), label};
}

/// Narrows a selection one flag at a time. Each value is checked against the whole profile.
class row_sieve {
 public:
  explicit row_sieve(const table& data) : kept_(data.size(), true) {}

  void keep(const std::vector<wanted_range>& wanted, std::string_view plural,
            const std::function<std::uint64_t(row_index)>& number_of) {
    if (wanted.empty()) return;
    std::vector<std::uint64_t> numbers(kept_.size());
    for (row_index row = 0; row < numbers.size(); ++row) numbers[row] = number_of(row);
    std::vector<bool> matched(kept_.size());
    for (const wanted_range& range : wanted) {
      bool any = false;
      for (std::size_t row = 0; row < numbers.size(); ++row) {
        if (numbers[row] >= range.first && numbers[row] <= range.last) matched[row] = any = true;
      }
      if (!any)
        throw error{concat("the profile has no ", range.label, on_offer(plural, numbers)), error_kind::usage};
    }
    keep_if([&](row_index row) { return matched[row]; });
  }

  void keep_if(const auto& wanted) {
    is_untouched_ = false;
    for (row_index row = 0; row < kept_.size(); ++row) kept_[row] = kept_[row] && wanted(row);
  }

  [[nodiscard]] row_set rows() const {
    if (is_untouched_) return {0, kept_.size()};
    row_set rows;
    for (row_index row = 0; row < kept_.size(); ++row) {
      if (kept_[row]) rows.append(row);
    }
    return rows;
  }

 private:
  static std::string on_offer(std::string_view plural, std::vector<std::uint64_t> numbers) {
    std::sort(numbers.begin(), numbers.end());
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    if (numbers.size() > 8)
      return concat("; its ", plural, " run from ", numbers.front(), " to ", numbers.back());
    std::string list;
    for (const std::uint64_t number : numbers) list += concat(list.empty() ? "" : ", ", number);
    return concat("; its ", plural, " are ", list);
  }

  std::vector<bool> kept_;
  bool is_untouched_ = true;
};

inline std::vector<wanted_range> wanted_ranges(std::string_view what, const std::vector<std::string>& texts) {
  std::vector<wanted_range> ranges;
  ranges.reserve(texts.size());
  for (const std::string& text : texts) ranges.push_back(parse_wanted_range(what, text));
  return ranges;
}

template <class Id>
std::vector<wanted_range> wanted_ids(std::string_view what, const std::vector<Id>& ids) {
  std::vector<wanted_range> ranges;
  ranges.reserve(ids.size());
  for (const Id id : ids) ranges.push_back({id.value, id.value, concat(what, ' ', id.value)});
  return ranges;
}

inline std::vector<bool> wanted_nodes(const table& data, const std::vector<std::string>& nodes) {
  const auto names = data.node_names();
  std::vector<bool> wanted(names.size(), nodes.empty());
  for (const std::string& node : nodes) {
    const auto found = std::find(names.begin(), names.end(), node);
    if (found == names.end()) {
      nearest_name nearest{node};
      for (const std::string& name : names) nearest.consider(name);
      throw error{concat("the profile has no node '", node, '\'', nearest.suggestion()), error_kind::usage};
    }
    wanted[static_cast<std::size_t>(found - names.begin())] = true;
  }
  return wanted;
}

inline std::vector<bool> wanted_kernel_names(const table& data, const dispatch_filter& filter) {
  std::vector<bool> wanted;
  for (const std::string& name : data.kernel_names())
    wanted.push_back(!filter.kernel_name || filter.kernel_name(name));
  if (std::find(wanted.begin(), wanted.end(), true) == wanted.end()) {
    throw error{concat("no kernel name matches '", filter.kernel_name_label, '\''), error_kind::usage};
  }
  return wanted;
}

inline const annotations& operators_in(const table& data) {
  if (!data.annotated().operator_of_row.empty()) return data.annotated();
  throw error{concat("the profile has no ", no_operators_cause), error_kind::usage};
}

inline void keep_operators(row_sieve& sieve, const table& data, const dispatch_filter& filter) {
  if (filter.operators.empty()) return;
  const annotations& marked = operators_in(data);
  std::vector<bool> wanted(data.size());
  for (const std::string& glob : filter.operators) {
    const std::vector<bool> nodes = marked.operators.within(glob, filter.operator_backend);
    bool has_match = false;
    for (std::size_t row = 0; row < wanted.size(); ++row) {
      if (marked.operator_of(row) != no_operator && nodes[marked.operator_of(row)])
        wanted[row] = has_match = true;
    }
    if (has_match) continue;
    throw error{concat("no ", filter.operator_backend, filter.operator_backend.empty() ? "" : " ",
                       "operator that launched a dispatch matches '", glob, '\'',
                       glob.starts_with('*') || glob == "all"
                           ? ""
                           : concat("; a glob is for the whole path, so try '*", glob, '\'')),
                error_kind::usage};
  }
  sieve.keep_if([&](row_index row) { return wanted[row]; });
}

inline row_groups group_by_operator(const table& data, const row_set& rows) {
  const annotations& marked = operators_in(data);
  row_groups out;
  std::map<std::uint32_t, std::size_t> places;
  rows.for_each([&](row_index row) {
    const std::uint32_t node = marked.operator_of(row);
    const auto [place, is_new] = places.try_emplace(node, out.rows.size());
    if (is_new) {
      out.names.push_back(node != no_operator ? marked.operators.path(node) : std::string{outside_operators});
      out.rows.emplace_back();
    }
    out.rows[place->second].append(row);
  });
  return out;
}

inline std::string group_name(const table& data, row_index row, grouping by) {
  const std::string& node = data.node_names()[data.node(row)];
  switch (by) {
    case grouping::kernel: return data.kernel_names()[data.kernel(row).value];
    case grouping::gpu: return concat(data.gpu(row).value);
    case grouping::node: return node;
    default:
      return data.node_names().size() > 1 ? concat(node, ':', data.id(row).value)
                                          : concat(data.id(row).value);
  }
}

WAVEMETER_INLINE row_set merged_rows(std::span<const row_set> groups) {
  std::vector<row_index> rows;
  for (const row_set& group : groups) group.for_each([&](row_index row) { rows.push_back(row); });
  std::sort(rows.begin(), rows.end());
  row_set out;
  for (const row_index row : rows) out.append(row);
  return out;
}

inline row_groups group_by_grid(const table& data, const row_set& rows) {
  const std::vector<double> grids = data.values("Grid_Size");
  if (grids.empty()) throw error{{.file = data.name()}, "it has no grid sizes to group by"};
  const std::vector<double> workgroups = data.values("Workgroup_Size");
  const auto size_in = [](const std::vector<double>& sizes, row_index row) {
    return sizes.empty() || is_missing(sizes[row]) ? 0 : sizes[row];
  };
  std::map<std::tuple<std::uint32_t, double, double>, row_set> groups;
  rows.for_each([&](row_index row) {
    groups[{data.kernel(row).value, size_in(grids, row), size_in(workgroups, row)}].append(row);
  });
  row_groups out;
  for (auto& [shape, group] : groups) {
    const auto [kernel, grid, workgroup] = shape;
    out.names.push_back(concat(data.kernel_names()[kernel], grid_mark,
                               grid == 0 ? "unknown" : exact_number(grid),
                               workgroup == 0 ? "" : ", workgroup " + exact_number(workgroup), ']'));
    out.rows.push_back(std::move(group));
  }
  return out;
}

WAVEMETER_INLINE row_groups group_rows(const table& data, const row_set& rows, grouping by) {
  if (by == grouping::none) return {{""}, {rows}};
  if (by == grouping::grid) return group_by_grid(data, rows);
  if (by == grouping::operator_path) return group_by_operator(data, rows);
  std::map<std::uint32_t, std::pair<row_index, row_set>> groups;
  // Kernels take turns, which a search of the map would follow badly.
  std::vector<row_set*> of_kernel(by == grouping::kernel ? data.kernel_names().size() : 0);
  rows.for_each([&](row_index row) {
    std::uint32_t key = row;
    if (by == grouping::kernel) key = data.kernel(row).value;
    if (by == grouping::gpu) key = data.gpu(row).value;
    if (by == grouping::node) key = data.node(row);
    row_set* group = key < of_kernel.size() ? of_kernel[key] : nullptr;
    if (group == nullptr) group = &groups.try_emplace(key, row, row_set{}).first->second.second;
    if (key < of_kernel.size()) of_kernel[key] = group;
    group->append(row);
  });
  row_groups out;
  for (auto& [key, group] : groups) {
    out.names.push_back(group_name(data, group.first, by));
    out.rows.push_back(std::move(group.second));
  }
  return out;
}

}  // namespace detail

WAVEMETER_INLINE selection select(const any_profile& profile, const dispatch_filter& filter) {
  using detail::row_index;
  const detail::table& data = table_of(profile);
  detail::row_sieve sieve{data};
  sieve.keep(detail::wanted_ranges("dispatch", filter.dispatches), "ids",
             [&](row_index row) { return data.id(row).value; });
  sieve.keep(detail::wanted_ids("kernel", filter.kernels), "kernels",
             [&](row_index row) { return data.kernel(row).value; });
  sieve.keep(detail::wanted_ids("GPU", filter.gpus), "GPUs",
             [&](row_index row) { return data.gpu(row).value; });
  sieve.keep(detail::wanted_ranges("launch", filter.launches), "launches",
             [&](row_index row) { return data.launch(row); });
  const std::vector<bool> nodes = detail::wanted_nodes(data, filter.nodes);
  const std::vector<bool> kernels = detail::wanted_kernel_names(data, filter);
  if (std::ranges::count(nodes, false) + std::ranges::count(kernels, false) != 0)
    sieve.keep_if([&](row_index row) { return nodes[data.node(row)] && kernels[data.kernel(row).value]; });
  detail::keep_operators(sieve, data, filter);

  selection selected{profile, sieve.rows()};
  if (selected.size() == 0)
    throw error{"no dispatch passes all of the selections together", error_kind::usage};
  return selected;
}

}  // namespace wavemeter
