#pragma once

#include <wavemeter/core/result.hpp>
#include <wavemeter/expr/templates/checked_formula.hpp>
#include <wavemeter/expr/templates/lacks.hpp>
#include <wavemeter/expr/templates/record_entries.hpp>
#include <wavemeter/schema/system_figures.hpp>

#include <type_traits>

namespace wavemeter {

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
  } else if constexpr (holds_metric_tag<Expression>) {
    return std::type_identity<void>{};
  } else {
    return lack_in<Expression, HasFigures, Tags...>();
  }
}

template <bool HasFigures, class Expression, class... Tags>
using record_check = decltype(mistake_on_record<HasFigures, Expression, Tags...>());

template <bool HasFigures, class Expression, class... Tags>
concept fits_by_type = expression<Expression> && !holds_metric_tag<Expression> &&
                       !failed<record_check<HasFigures, Expression, Tags...>>;

/// What a forwarding reference deduces for an expression whose metrics are chosen at run time: a variable
/// that is not const, or what `at` returns.
template <class Argument, class Expression = std::remove_reference_t<Argument>>
concept chosen_at_run_time =
    holds_metric_tag<Expression> && (std::is_reference_v<Argument> || is_metric_tag<Expression>);

/// Whether `value_of` takes the argument as it is, and not as a `checked_formula`.
template <class Argument, class... Tags>
concept taken_as_it_is = expression<Argument> && chosen_at_run_time<Argument> &&
                         !failed<record_check<true, std::remove_reference_t<Argument>, Tags...>>;

template <class Expression, class... Tags>
[[gnu::always_inline]] constexpr double value_on_record(const Expression& formula,
                                                        const record<Tags...>& values,
                                                        const system_figures& figures) {
  if constexpr (holds_metric_tag<Expression>) {
    const any_record source{record_entries<Tags...>::template layout_for<typename Expression::schema_type>(),
                            entries_of(values).entries, &figures};
    return typed::value_on(formula, source);
  } else {
    const record_source<Tags...> source{entries_of(values), &figures};
    return typed::value_on(formula, source);
  }
}

inline constexpr system_figures no_figures{};

}  // namespace detail::typed

/// The expression's value on one record, or NaN when it is missing. It allocates nothing, and works in
/// constant expressions and in device code. A record that lacks what it reads does not compile.
template <class Expression, class... Tags>
  requires detail::typed::fits_by_type<false, Expression, Tags...>
[[gnu::always_inline]] constexpr double value_of(Expression formula, const record<Tags...>& values) {
  return detail::typed::value_on_record(formula, values, detail::typed::no_figures);
}

/// The same for an expression that reads figures of the system, such as the number of CUs.
template <class Expression, class... Tags>
  requires detail::typed::fits_by_type<true, Expression, Tags...>
[[gnu::always_inline]] constexpr double value_of(Expression formula, const record<Tags...>& values,
                                                 const system_figures& figures) {
  return detail::typed::value_on_record(formula, values, figures);
}

/// The same for a constant expression with metrics of `gpu::metrics`.
template <class... Tags>
[[gnu::always_inline]] constexpr double value_of(
    std::type_identity_t<detail::typed::checked_formula<false, Tags...>> formula,
    const record<Tags...>& values) {
  return formula.value(entries_of(values), detail::typed::no_figures);
}
template <class... Tags>
[[gnu::always_inline]] constexpr double value_of(
    std::type_identity_t<detail::typed::checked_formula<true, Tags...>> formula,
    const record<Tags...>& values, const system_figures& figures) {
  return formula.value(entries_of(values), figures);
}

/// The same for metrics that are chosen at run time, in a variable that is not const. What they lack makes
/// the value NaN.
template <class Argument, class... Tags>
  requires detail::typed::taken_as_it_is<Argument, Tags...>
[[gnu::always_inline]] constexpr double value_of(Argument&& formula, const record<Tags...>& values,
                                                 const system_figures& figures = detail::typed::no_figures) {
  return detail::typed::value_on_record(formula, values, figures);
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
