#pragma once

#include <wavemeter/data/memory_source.hpp>
#include <wavemeter/data/selection.hpp>
#include <wavemeter/views/profile.hpp>

#include <range/v3/iterator/counted_iterator.hpp>
#include <range/v3/range/concepts.hpp>
#include <range/v3/range/primitives.hpp>
#include <range/v3/range/traits.hpp>

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace wavemeter {
namespace detail {

template <class Range>
using element_of = ranges::range_value_t<std::remove_cvref_t<Range>&>;

template <class Range>
using schema_of_range = typename element_of<Range>::schema_type;

}  // namespace detail

/// Any range whose elements are dispatches: a profile's, a view of them, or a container.
template <class Range>
concept dispatch_range = ranges::input_range<std::remove_cvref_t<Range>&> &&
                         std::same_as<detail::element_of<Range>, dispatch<detail::schema_of_range<Range>>>;

namespace detail {

/// The table that a chain of adaptors starts from, or null. It is all that an empty range knows of its
/// profile.
template <class Range>
const table* find_table(const Range& range) {
  if constexpr (requires { table_under(range); }) {
    return table_under(range);
  } else if constexpr (requires { range.base(); }) {
    return find_table(range.base());
  } else {
    return nullptr;
  }
}

/// Whether a step of the iterator is always a step to the next row.
template <class Iterator>
inline constexpr bool steps_by_row = false;
template <class Schema>
inline constexpr bool steps_by_row<dispatch_iterator<Schema>> = true;
template <class Iterator>
inline constexpr bool steps_by_row<ranges::counted_iterator<Iterator>> = steps_by_row<Iterator>;

/// `data` is null for an empty range that does not know its profile.
inline selection selection_of(const table* data, row_set rows, const schema_info& schema) {
  if (data != nullptr) return {any_profile{data->shared_from_this()}, std::move(rows)};
  table_parts nothing{.schema = &schema};
  for (const launch_field& field : launch_fields) nothing.columns.push_back({std::string{field.name}});
  for (const counter_info& counter : schema.counters) nothing.columns.push_back({std::string{counter.name}});
  auto empty_columns = std::make_shared<memory_source>();
  for (std::size_t i = 0; i < nothing.columns.size(); ++i) empty_columns->own({});
  nothing.source = std::move(empty_columns);
  return any_profile{std::make_shared<const table>(std::move(nothing))};
}

template <class Range>
selection select_elements(Range& range) {
  const table* data = nullptr;
  row_set rows;
  if constexpr (steps_by_row<ranges::iterator_t<Range>> && ranges::sized_range<Range>) {
    if (const auto count = static_cast<std::size_t>(ranges::size(range)); count > 0) {
      const table_row first = row_of(*ranges::begin(range));
      data = first.data;
      rows.append(first.row, count);
    }
  } else {
    for (auto at = ranges::begin(range); at != ranges::end(range); ++at) {
      const table_row element = row_of(*at);
      if (data != nullptr && data != element.data) {
        throw error{"the dispatches come from different profiles", error_kind::usage};
      }
      data = element.data;
      rows.append(element.row);
    }
  }
  return selection_of(data != nullptr ? data : find_table(range), std::move(rows),
                      schema_of_range<Range>::info);
}

}  // namespace detail

/// The dispatches of a range, which are of one profile, for any function that takes a `selection`.
template <dispatch_range Range>
selection select(Range&& dispatches) {
  if constexpr (ranges::range<Range&>) {
    return detail::select_elements(dispatches);
  } else {
    // A const filter view cannot be walked, but a copy of it can.
    auto copy = dispatches;
    return detail::select_elements(copy);
  }
}

}  // namespace wavemeter
