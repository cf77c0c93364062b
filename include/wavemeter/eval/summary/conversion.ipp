#pragma once

#include <wavemeter/eval/summary/conversion.hpp>

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

namespace wavemeter::detail {

inline series_identity identity_of(const graph& nodes, const node& made,
                                   std::span<const series_identity> earlier) {
  // More than any formula has; it bounds what damaged bytes can cost.
  constexpr std::size_t most_guards = 512;
  stable_hash hash;
  if (made.code == op::name) {
    hash.add(folded_name(nodes.column_name(made)));
    return {hash.value(), hash.value(), {hash.value()}};
  }
  const auto is_column = [&](node_id id) {
    return !earlier[id].guards.empty() && earlier[id].guards.size() < most_guards;
  };
  if (made.code == op::only_with && std::ranges::all_of(made.inputs(), is_column)) {
    series_identity guarded{.column = earlier[made.operands[0]].column};
    std::ranges::set_union(earlier[made.operands[0]].guards, earlier[made.operands[1]].guards,
                           std::back_inserter(guarded.guards));
    hash.add(guarded.column);
    for (const std::uint64_t guard : guarded.guards) hash.add(guard);
    guarded.whole = hash.value();
    return guarded;
  }
  std::vector<std::uint64_t> operands;
  for (const node_id operand : made.inputs()) operands.push_back(earlier[operand].whole);
  if (made.code == op::add || made.code == op::multiply) std::ranges::sort(operands);
  hash.add(static_cast<std::uint64_t>(made.code));
  hash.add(std::bit_cast<std::uint64_t>(made.number));
  for (const std::uint64_t operand : operands) hash.add(operand);
  return {hash.value()};
}

WAVEMETER_INLINE summary_layout::summary_layout(const graph& nodes, std::span<const series_plan> gathered,
                                                std::vector<std::string> read, std::vector<std::string> kept)
    : columns{std::move(read)}, row_columns{std::move(kept)} {
  std::vector<series_identity> identities;
  identities.reserve(nodes.size());
  for (node_id id = 0; id < nodes.size(); ++id)
    identities.push_back(identity_of(nodes, nodes[id], identities));
  for (const series_plan& plan : gathered) {
    series_identity& added = series.emplace_back(identities[plan.source]);
    added.has_extremes = plan.needs_extremes;
    added.has_deviation = plan.needs_deviation;
    added.keeps_values = !plan.fractions.empty();
  }
}

WAVEMETER_INLINE summary_layout::summary_layout(const recording& plan)
    : summary_layout{plan.code.nodes(), plan.series(), plan.column_names(plan.shape.columns),
                     plan.column_names(plan.shape.kept_width)} {}

/// For each of `wanted`, where its equal is in `held`. A name can repeat, once per pass: then they pair up in
/// order.
inline std::vector<std::optional<std::size_t>> equal_places(const auto& held, const auto& wanted,
                                                            auto key_of) {
  std::multimap<decltype(key_of(held.front())), std::size_t> unused;
  for (std::size_t place = 0; place < held.size(); ++place) unused.emplace(key_of(held[place]), place);
  std::vector<std::optional<std::size_t>> found(wanted.size());
  for (std::size_t place = 0; place < wanted.size(); ++place) {
    const auto [first, last] = unused.equal_range(key_of(wanted[place]));
    if (first != last) found[place] = unused.extract(first).mapped();
  }
  return found;
}

WAVEMETER_INLINE summary_converter::summary_converter(summary_layout from, summary_layout to)
    : from_{std::move(from)},
      to_{std::move(to)},
      series_{equal_places(from_.series, to_.series, [](const series_identity& each) { return each.whole; })},
      columns_{equal_places(from_.columns, to_.columns, folded_name)},
      row_columns_{equal_places(from_.row_columns, to_.row_columns, folded_name)} {
  for (std::size_t place = 0; place < from_.series.size(); ++place) {
    if (!from_.series[place].guards.empty()) series_by_column_.emplace(from_.series[place].column, place);
  }
}

/// A series of the wanted column that left out no dispatch. None if two passes' copies of it disagree.
WAVEMETER_INLINE std::optional<std::size_t> summary_converter::complete_series(
    const stage_summary& gathered, const series_identity& wanted) const {
  std::optional<std::size_t> found;
  for (auto [each, last] = series_by_column_.equal_range(wanted.column); each != last; ++each) {
    const moments& candidate = gathered.series[each->second];
    if (candidate.count != static_cast<double>(gathered.dispatches) ||
        !from_.series[each->second].serves(wanted))
      continue;
    if (found && gathered.series[*found].sum != candidate.sum) return std::nullopt;
    found = each->second;
  }
  return found;
}

/// Guards that every dispatch passes make no difference, so a changed formula can use another's sums.
WAVEMETER_INLINE std::optional<std::size_t> summary_converter::stand_in(const stage_summary& gathered,
                                                                        const series_identity& wanted) const {
  const auto is_complete = [&](std::uint64_t guard) {
    return complete_series(gathered, {.column = guard}).has_value();
  };
  if (wanted.guards.empty() || !std::ranges::all_of(wanted.guards, is_complete)) return std::nullopt;
  return complete_series(gathered, wanted);
}

WAVEMETER_INLINE kernel_summary summary_converter::operator()(const kernel_summary& kernel) const {
  const stage_summary& old = kernel.first_stage;
  kernel_summary converted{kernel.name, stage_summary{to_.series.size(), to_.columns.size()}};
  stage_summary& gathered = converted.first_stage;
  gathered.dispatches = old.dispatches;
  for (std::size_t i = 0; i < series_.size() && old.dispatches != 0; ++i) {
    const series_identity& wanted = to_.series[i];
    const auto place =
        series_[i] && from_.series[*series_[i]].serves(wanted) ? series_[i] : stand_in(old, wanted);
    gathered.series[i] = place ? old.series[*place] : moments{.count = missing_value};
    if (place && wanted.keeps_values) gathered.kept[i] = old.kept[*place];
  }
  for (std::size_t i = 0; i < columns_.size(); ++i)
    gathered.column_seen[i] = columns_[i] ? old.column_seen[*columns_[i]] : 0;

  if (row_columns_.empty() || std::ranges::count(row_columns_, std::optional<std::size_t>{}) != 0)
    return converted;
  for (std::size_t row = 0; row < kernel.rows.size(); row += from_.row_columns.size()) {
    for (const auto& place : row_columns_) converted.rows.push_back(kernel.rows[row + *place]);
  }
  return converted;
}

}  // namespace wavemeter::detail
