#pragma once

#include <wavemeter/arch/figures.hpp>
#include <wavemeter/eval/direct/plan.hpp>
#include <wavemeter/eval/direct/reading.hpp>
#include <wavemeter/expr/functions.hpp>
#include <wavemeter/expr/record.hpp>
#include <wavemeter/expr/templates/metric.hpp>
#include <wavemeter/expr/units.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace wavemeter {

/// Evaluates typed expressions over records by their templates alone, so it compiles quickly and costs what a
/// hand-written loop does. It has a fixed size and can be copied as bytes. Keep one per kernel or thread, and
/// `merge`.
///
///     direct_recorder<gpu::metrics::l2::hit_rate, max(gpu::Duration)> recorder;
template <auto... Formulas>
  requires(expression<decltype(Formulas)> && ...)
class direct_recorder {
 public:
  constexpr direct_recorder() = default;
  /// For formulas that read figures of the system.
  constexpr explicit direct_recorder(const system_figures& figures) : figures_{figures} {}

  /// Takes one dispatch. A record that has no place for something that is read does not compile; give NaN for
  /// a value that is missing.
  template <class... Tags>
  [[gnu::always_inline]] constexpr void commit(const record<Tags...>& values) {
    using source_type = detail::typed::record_source<Tags...>;
    static_assert((detail::schemas_agree<schema_type, typename Tags::schema_type> && ...),
                  "wavemeter: the record is of another arch or schema than the recorder");
    static_assert((Tags::per_dispatch && ...) && !source_type::template in_record<detail::typed::denom_tag>,
                  "wavemeter: the constructor takes the figures, and $denom is 1: divide by what you mean");
    (typename decltype(detail::typed::lack_in<std::remove_const_t<decltype(keyed<Formulas>)>, true,
                                              Tags...>())::type(),
     ...);
    if constexpr (sizes.series > 0) {
      detail::typed::series_feeder<source_type> feeder{{entries_of(values), &figures_}, series_.data()};
      (detail::typed::for_each_reduction(keyed<Formulas>, feeder), ...);
    }
    add_to_pools(entries_of(values), std::make_index_sequence<input_count>{});
  }

  /// Adds the dispatches of `other`. It is an error if both have some, and their figures differ.
  constexpr void merge(const direct_recorder& other) {
    if (other.dispatches() == 0) return;
    if (dispatches() == 0) figures_ = other.figures_;
    if (!detail::typed::are_equal(figures_, other.figures_))
      detail::fail_with(error{"the recorders do not merge: their system figures differ"});
    whole_.merge(other.whole_);
    lacking_ += other.lacking_;
    for (std::size_t i = 0; i < sizes.pools; ++i) pools_[i].merge(other.pools_[i]);
    for (std::size_t i = 0; i < sizes.series; ++i) series_[i].merge(other.series_[i]);
    for (std::size_t i = 0; i < input_count; ++i) marks_[i].merge(other.marks_[i]);
  }

  [[nodiscard]] constexpr std::size_t dispatches() const { return whole_.count + lacking_; }

  /// Each formula's value, in their order. A per-dispatch formula is pooled, as in the Avg column.
  [[nodiscard]] std::array<result, sizeof...(Formulas)> values() const {
    [[maybe_unused]] reader from{this};
    return {from.template result_of<detail::typed::averaged(keyed<Formulas>)>()...};
  }

 private:
  using schema_type = typename detail::typed::first_schema<typename decltype(Formulas)::schema_type...>::type;
  static_assert((detail::schemas_agree<schema_type, typename decltype(Formulas)::schema_type> && ...),
                "wavemeter: the formulas are for different archs or schemas");

  template <auto Formula>
  static constexpr auto keyed = detail::typed::with_keys_in_types<Formula>();

  static constexpr detail::typed::direct_sizes sizes =
      detail::typed::planned<detail::typed::direct_sizes{}>(keyed<Formulas>...).sizes;
  static_assert(!sizes.keeps_values,
                "wavemeter: quantiles and nested reductions keep every value, so they need `recorder`");
  static constexpr auto plan = detail::typed::planned<sizes>(keyed<Formulas>...).plan;
  static constexpr std::size_t input_count = plan.input_count;

  using row = std::array<double, input_count>;

  struct totals {
    row sums{};
    std::uint64_t count = 0;

    constexpr void merge(const totals& other) {
      for (std::size_t i = 0; i < input_count; ++i) sums[i] += other.sums[i];
      count += other.count;
    }
  };

  /// An input that the record has no place for is only tested against None. It adds nothing, and drops no
  /// dispatch.
  template <std::size_t Place, class Entries>
  [[gnu::always_inline]] constexpr double take_input(const Entries& entries) {
    constexpr detail::typed::pooled_input wanted = plan.inputs[Place];
    if constexpr (Entries::template range_of<schema_type>(wanted.input).end == 0) {
      return 0;
    } else {
      unsigned instances = 0;
      const double value = entries.template sum<schema_type, wanted.input>(wanted.instance, instances);
      if constexpr (wanted.is_optional) marks_[Place].was_given = true;
      if constexpr (wanted.instance == detail::typed::whole_counter && wanted.instances > 0) {
        const bool is_stated = wanted.is_per_channel && !detail::is_missing(figures_.total_l2_chan);
        if (instances > 0 && instances < (is_stated ? figures_.total_l2_chan : wanted.instances))
          marks_[Place].was_partial = true;
      }
      return value;
    }
  }

  /// The formulas share the sums of the dispatches that have every value.
  template <std::size_t... Places>
  [[gnu::always_inline]] constexpr void add_to_pools([[maybe_unused]] const auto& entries,
                                                     std::index_sequence<Places...> /*all*/) {
    [[maybe_unused]] const double values[]{take_input<Places>(entries)..., 0};
    if ((detail::is_missing(values[Places]) || ...)) [[unlikely]] {
      add_lacking({values[Places]...});
    } else {
      ((whole_.sums[Places] += values[Places]), ...);
      ++whole_.count;
    }
  }

  [[gnu::noinline]] constexpr void add_lacking(const row& values) {
    constexpr auto reading = plan;
    ++lacking_;
    for (std::size_t i = 0; i < input_count; ++i) marks_[i].had_value |= !detail::is_missing(values[i]);
    for (std::size_t pool = 0; pool < sizes.pools; ++pool) {
      totals own{.count = 1};
      for (std::size_t i = 0; i < input_count; ++i) {
        if (reading.is_read(pool, i) && detail::is_missing(values[i])) own.count = 0;
        if (reading.is_read(pool, i)) own.sums[i] = values[i];
      }
      if (own.count != 0) pools_[pool].merge(own);
    }
  }

  /// Meets the reductions in their order, and gives the value of each.
  struct reader {
    const direct_recorder* kept;
    detail::typed::result_notes notes{};
    std::size_t pool = 0;
    std::size_t series = 0;
    row means{};

    template <auto Formula>
    result result_of() {
      static constexpr auto steps = detail::typed::steps_of(Formula);
      constexpr std::string_view unit = detail::typed::units_of(Formula).whole.unit;
      notes.read(steps);
      return notes.take(detail::typed::value_on(Formula, *this), unit);
    }

    double value(const auto& figure) {
      return detail::typed::mean_source{&kept->figures_, &notes}.value(figure);
    }

    template <class Node>
    double reduced([[maybe_unused]] const Node& reduction) {
      if constexpr (Node::code == detail::op::pooled) {
        work_out_means();
        const detail::typed::mean_source source{
            &kept->figures_, &notes, {plan.inputs.data(), input_count}, means.data()};
        return detail::typed::value_on(reduction.a, source);
      } else {
        const auto& [found, lacked] = kept->series_[series++];
        if (kept->dispatches() == 0) notes.lacks(missing_cause::no_value, detail::reasons::no_dispatches);
        if (found.count == 1 && Node::code == detail::op::std_dev)
          notes.lacks(missing_cause::no_value, detail::reasons::one_value);
        if (found.count == 0 && lacked != detail::typed::input_id{})
          notes.lacks_input(lacked, detail::typed::name_of_input<schema_type>(lacked));
        return found.reduced(Node::code);
      }
    }

    [[gnu::noinline]] void work_out_means() {
      totals all = kept->whole_;
      all.merge(kept->pools_[pool]);
      for (std::size_t i = 0; i < input_count; ++i) {
        if (!plan.is_read(pool, i)) continue;
        const detail::typed::input_marks& marks = kept->marks_[i];
        const std::string_view name = detail::typed::name_of_input<schema_type>(plan.inputs[i].input);
        const bool is_absent = plan.inputs[i].is_optional && !marks.was_given;
        means[i] = all.count == 0 || is_absent ? detail::missing_value
                                               : all.sums[i] / static_cast<double>(all.count);
        if (kept->dispatches() == 0) notes.lacks(missing_cause::no_value, detail::reasons::no_dispatches);
        if (all.count == 0 && !marks.had_value) notes.lacks_input(plan.inputs[i].input, name);
        if (marks.was_partial) notes.note(detail::reasons::partial_sum(name));
      }
      ++pool;
    }
  };

  totals whole_{};
  /// How many dispatches lacked some value. Each pool has its own totals of those that it can use.
  std::uint64_t lacking_ = 0;
  std::array<totals, sizes.pools> pools_{};
  std::array<detail::typed::direct_series, sizes.series> series_{};
  std::array<detail::typed::input_marks, input_count> marks_{};
  system_figures figures_{};
};

}  // namespace wavemeter
