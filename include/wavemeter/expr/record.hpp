#pragma once

#include <wavemeter/expr/templates/inputs.hpp>
#include <wavemeter/schema/system_figures.hpp>

#include <cstddef>
#include <type_traits>

namespace wavemeter {
namespace detail::typed {

/// A record's values, in an array that device code can use too.
template <class... Tags>
struct record_entries {
  struct entry {
    double value;
    int instance;
    bool as_sum;
  };
  /// From the first entry of an input to past its last.
  struct range {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  entry entries[sizeof...(Tags) == 0 ? 1 : sizeof...(Tags)];

  template <class Tag>
  static constexpr entry entry_of(binding<Tag> given) {
    if constexpr (input_of<Tag>.kind == input_kind::counter) {
      return {given.value, given.tag.instance, given.tag.as_sum};
    } else {
      return {given.value, whole_counter, false};
    }
  }

  template <class Tag>
  static constexpr Tag tag_of(const entry& given) {
    if constexpr (input_of<Tag>.kind == input_kind::counter) {
      return {{}, given.as_sum, given.instance};
    } else {
      return {};
    }
  }

  /// By entry, for those of a schema.
  template <class Schema>
  static constexpr input_id inputs[sizeof...(Tags) + 1]{
      (schemas_agree<Schema, typename Tags::schema_type> ? input_of<Tags> : input_id{})..., {}};

  template <class Schema>
  static constexpr range range_of(input_id input) {
    range found;
    for (std::size_t at = 0; at < sizeof...(Tags); ++at) {
      if (inputs<Schema>[at].index == input.index && inputs<Schema>[at].kind == input.kind)
        found = {found.end == 0 ? at : found.begin, at + 1};
    }
    return found;
  }

  /// The sum of an input's values, or of one instance's. `instances` gains one for each that has an instance.
  template <class Schema, input_id Input>
  [[gnu::always_inline]] constexpr double sum(int instance, unsigned& instances) const {
    constexpr range where = range_of<Schema>(Input);
    double total = missing_value;
    bool has_part = false;
    for (std::size_t at = where.begin; at < where.end; ++at) {
      if constexpr (where.end - where.begin > 2) {
        if (inputs<Schema>[at] != Input) continue;
      }
      if (instance != whole_counter && instance != entries[at].instance) continue;
      total = has_part ? detail::apply<op::add>(total, entries[at].value, 0) : entries[at].value;
      has_part = true;
      instances += entries[at].instance != whole_counter ? 1 : 0;
    }
    return total;
  }
};

}  // namespace detail::typed

/// The values of one dispatch, on the stack: `record{gpu::SQ_INSTS_VALU = 640, gpu::SQ_WAVES = 64}`.
/// As in a recorder, values of the same counter add up.
template <class... Tags>
class record {
 public:
  constexpr explicit record(detail::typed::binding<Tags>... values) : values_{{list::entry_of(values)...}} {}

  /// Calls `visit(tag, value)` for each value.
  constexpr void for_each([[maybe_unused]] auto visit) const {
    [[maybe_unused]] const auto* next = values_.entries;
    ((visit(list::template tag_of<Tags>(*next), next->value), ++next), ...);
  }

  friend constexpr const auto& entries_of(const record& values) { return values.values_; }

 private:
  using list = detail::typed::record_entries<Tags...>;

  list values_;
};

namespace detail::typed {

/// Supplies a record's values. It may hold figures too, which then come first, and `$denom`, which is
/// otherwise 1.
template <bool HasFigures, class... Tags>
struct record_source {
  const record_entries<Tags...>& values;
  const system_figures* figures;

  template <class Tag>
  static constexpr bool in_record = (std::is_same_v<Tag, Tags> || ...);
  template <class Tag>
  static constexpr bool has = in_record<Tag> || input_of<Tag>.kind == input_kind::denom ||
                              (HasFigures && input_of<Tag>.kind == input_kind::figure);

  template <class Tag>
  [[gnu::always_inline]] constexpr double value([[maybe_unused]] const Tag& tag) const {
    constexpr input_id input = input_of<Tag>;
    if constexpr (in_record<Tag>) {
      unsigned instances = 0;
      return values.template sum<typename Tag::schema_type, input>(instance_in(tag), instances);
    } else if constexpr (input.kind == input_kind::figure && HasFigures) {
      constexpr auto member = figure_members[input.index];
      return figures->*member;
    } else {
      return input.kind == input_kind::denom ? 1 : missing_value;
    }
  }
};

/// Whether the expression has counters, and the record has some, but only of other schemas.
template <class Expression, class... Tags>
inline constexpr bool is_foreign_record =
    !std::is_void_v<typename Expression::schema_type> &&
    !std::conjunction_v<std::is_void<typename Tags::schema_type>...> &&
    !is_one_of<typename Expression::schema_type, typename Tags::schema_type...>;

template <bool HasFigures, class Expression, class... Tags>
constexpr auto mistake_on_record() {
  if constexpr (Expression::has_reduction) {
    return std::type_identity<mistake::a_reduction_needs_many_dispatches_not_one_record>{};
  } else if constexpr (is_foreign_record<Expression, Tags...>) {
    return std::type_identity<mistake::the_record_is_of_another_arch_or_schema>{};
  } else {
    return lack_in<record_source<HasFigures, Tags...>, Expression>();
  }
}

template <bool HasFigures, class Expression, class... Tags>
using record_check = decltype(mistake_on_record<HasFigures, Expression, Tags...>());

}  // namespace detail::typed

/// The expression's value on one record, or NaN when it is missing. It allocates nothing, and works in
/// constant expressions and in device code.
template <expression Expression, class... Tags>
[[gnu::always_inline]] constexpr double value_of(Expression formula, const record<Tags...>& values) {
  const detail::typed::record_source<false, Tags...> source{entries_of(values), nullptr};
  return detail::typed::value_on(formula, source);
}

/// The same for an expression that reads figures of the system, such as the number of CUs.
template <expression Expression, class... Tags>
[[gnu::always_inline]] constexpr double value_of(Expression formula, const record<Tags...>& values,
                                                 const system_figures& figures) {
  const detail::typed::record_source<true, Tags...> source{entries_of(values), &figures};
  return detail::typed::value_on(formula, source);
}

/// A call that picks one of these does not compile.
template <expression Expression, class... Tags>
  requires detail::typed::failed<detail::typed::record_check<false, Expression, Tags...>>
auto value_of(Expression, const record<Tags...>&) ->
    typename detail::typed::record_check<false, Expression, Tags...>::type;
template <expression Expression, class... Tags>
  requires detail::typed::failed<detail::typed::record_check<true, Expression, Tags...>>
auto value_of(Expression, const record<Tags...>&, const system_figures&) ->
    typename detail::typed::record_check<true, Expression, Tags...>::type;

}  // namespace wavemeter
