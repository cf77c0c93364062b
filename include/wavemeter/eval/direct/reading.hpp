#pragma once

// Turns what a direct recorder has kept into results. None of it runs per dispatch.

#include <wavemeter/core/result.hpp>
#include <wavemeter/eval/direct/plan.hpp>
#include <wavemeter/eval/run/moments.hpp>
#include <wavemeter/eval/run/reasons.hpp>
#include <wavemeter/expr/quantity.hpp>
#include <wavemeter/expr/templates/steps.hpp>
#include <wavemeter/schema/system_figures.hpp>

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace wavemeter::detail::typed {

/// What has been seen of an input.
struct input_marks {
  /// A record had a place for it. One that is only tested against None need not have.
  bool was_given = false;
  /// A dispatch that lacked some value had this one.
  bool had_value = false;
  bool was_partial = false;

  constexpr void merge(const input_marks& other) {
    *this = {was_given || other.was_given, had_value || other.had_value, was_partial || other.was_partial};
  }
};

constexpr bool are_equal(const system_figures& a, const system_figures& b) {
  constexpr auto members = figure_members;
  for (const auto member : members) {
    if (a.*member != b.*member && !(is_missing(a.*member) && is_missing(b.*member))) return false;
  }
  return true;
}

/// Explains one result, from what its evaluation meets.
class result_notes {
 public:
  void lacks(missing_cause cause, const std::string& why) {
    if (reason_.cause == missing_cause::none) reason_ = {cause, why};
  }

  void lacks_input(input_id input, std::string_view name) {
    if (input.kind == input_kind::figure)
      return lacks(missing_cause::unknown_spec, reasons::unknown_figure(name));
    if (name == launch_fields[duration_field].name) return lacks(missing_cause::no_value, reasons::no_times);
    lacks(missing_cause::not_collected, reasons::not_collected(name));
  }

  void note(std::string_view text) {
    if (notes_.find(text) == std::string::npos) notes_.append(notes_.empty() ? "" : "; ").append(text);
  }

  /// Finds what the definitions in a formula have to say, and whether it can meet a zero divisor.
  void read(std::span<const step> formula) {
    for (const step& at : formula) {
      divides_ |= at.code == op::divide || at.code == op::modulo;
      if (!at.is_defined()) continue;
      for (std::size_t i = 0; i < at.defined->caution_count; ++i) note(at.defined->cautions[i].text);
      read(at.defined->formula);
    }
  }

  /// Leaves this ready for the next result.
  [[nodiscard, gnu::noinline]] result take(double value, std::string_view unit) {
    return std::exchange(*this, {}).finish(value, unit);
  }

 private:
  [[nodiscard]] result finish(double value, std::string_view unit) {
    if (magnitude(value) <= std::numeric_limits<double>::max()) {
      const remark said{.text = value != 0 ? notes_ : "",
                        .unit = shown_unit(unit, normalization::per_kernel)};
      return result{value == 0 ? 0.0 : value, std::make_shared<const remark>(said)};
    }
    if (!is_missing(value)) reason_ = {missing_cause::no_value, reasons::not_finite};
    lacks(divides_ ? missing_cause::zero_divisor : missing_cause::no_value,
          divides_ ? reasons::zero_divisor : reasons::no_values);
    return result{missing_value, std::make_shared<const remark>(reason_)};
  }

  remark reason_;
  std::string notes_;
  bool divides_ = false;
};

/// Supplies the figures and, within a pooled formula, the inputs' means.
struct mean_source {
  const system_figures* figures;
  result_notes* notes;
  std::span<const pooled_input> inputs{};
  const double* means = nullptr;

  template <class Tag>
  [[nodiscard]] double value(const Tag& tag) const {
    return value_of_input(input_of<Tag>, instance_in(tag));
  }

  [[nodiscard, gnu::noinline]] double value_of_input(input_id input, int instance) const {
    if (input.kind == input_kind::figure) {
      const double figure = figures->*figure_members[input.index];
      if (is_missing(figure)) notes->lacks_input(input, spec_fields[input.index].name);
      return figure;
    }
    for (std::size_t at = 0; at < inputs.size(); ++at) {
      if (inputs[at].input == input && inputs[at].instance == instance) return means[at];
    }
    return 1;  // $denom
  }
};

/// A reduction that is not pooled.
struct direct_series {
  moments found{};
  /// The first input that left a dispatch without a value.
  input_id lacked{};

  constexpr void merge(const direct_series& other) {
    found.merge(other.found, true);
    if (lacked == input_id{}) lacked = other.lacked;
  }
};

/// Adds a dispatch to each series that it is handed.
template <class Source>
struct series_feeder {
  Source source;
  direct_series* next;

  template <class Node>
  [[gnu::always_inline]] constexpr void reduction([[maybe_unused]] const Node& node) {
    if constexpr (Node::code != op::pooled) {
      const double value = typed::value_on(node.a, source);
      if (is_missing(value)) [[unlikely]]
        typed::walk(node.a, *this);
      next++->found.template add<Node::code>(value);
    }
  }

  template <class Node>
  [[gnu::always_inline]] constexpr void operator()([[maybe_unused]] const Node& node) {
    if constexpr (Source::template in_record<Node> || input_of<Node>.kind == input_kind::figure) {
      if (next->lacked == input_id{} && is_missing(source.value(node))) next->lacked = input_of<Node>;
    }
  }
};

}  // namespace wavemeter::detail::typed
