#pragma once

#include <wavemeter/expr/typed_formula.hpp>
#include <wavemeter/views/borrowed_table.hpp>
#include <wavemeter/views/profile.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace wavemeter {
namespace detail {

/// Memory of doubles or of 64-bit counts that outlives the expression: not a temporary container.
template <class Values>
concept borrowable = std::is_constructible_v<std::span<const double>, Values> !=
                         std::is_constructible_v<std::span<const std::uint64_t>, Values> &&
                     std::ranges::borrowed_range<Values>;

}  // namespace detail

/// A counter or a launch field, and the caller's memory that holds its value for each dispatch.
template <counter_schema Schema>
class borrowed_column {
 public:
  template <per_dispatch_expression Tag, detail::borrowable Values>
    requires requires(Tag tag) { tag = 0.0; }
  borrowed_column(Tag tag, Values&& values) : borrowed_column{name_of(tag), std::forward<Values>(values)} {}

  /// By a name as profiles have it: `SQ_WAVES`, `TCC_HIT[3]`, `Duration`, or one beyond the schema.
  template <detail::borrowable Values>
  borrowed_column(std::string_view name, Values&& values) : column_{.name = std::string{name}} {
    if constexpr (std::is_constructible_v<std::span<const double>, Values>) {
      column_.reals = values;
    } else {
      column_.counts = values;
    }
  }

  friend const detail::lent_column& column_of(const borrowed_column& column) { return column.column_; }

 private:
  template <class Tag>
  static std::string name_of(Tag tag) {
    static_assert(detail::schemas_agree<typename Schema::schema_type, typename Tag::schema_type>,
                  "wavemeter: the counter is of another arch or schema than the profile");
    const any_formula name = to_formula(tag);
    const detail::instruction& leaf = code_of(name).code.front();
    return detail::subscripted(leaf.name, leaf.subscript);
  }

  detail::lent_column column_;
};

/// A profile over the caller's columns, which are not copied and must outlive it. NaN is a missing value.
///
///     borrow<gpu>({{gpu::SQ_WAVES, waves}, {gpu::Duration, nanoseconds}})
template <counter_schema Schema>
profile<Schema> borrow(const std::vector<borrowed_column<Schema>>& columns,
                       const borrow_options& options = {}) {
  std::vector<detail::lent_column> untyped;
  untyped.reserve(columns.size());
  for (const borrowed_column<Schema>& column : columns) untyped.push_back(column_of(column));
  return profile<Schema>{detail::borrowed_table(Schema::info, untyped, options)};
}

}  // namespace wavemeter
