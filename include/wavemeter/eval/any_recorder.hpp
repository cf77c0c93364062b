#pragma once

#include <wavemeter/core/units.hpp>
#include <wavemeter/eval/summary.hpp>
#include <wavemeter/expr/any_formula.hpp>
#include <wavemeter/schema/schema_info.hpp>
#include <wavemeter/schema/system_info.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace wavemeter {
namespace detail {

class definitions;
class recorder_state;
struct recorder_layout;

/// Takes a `const catalog*`, without this header needing the catalogue.
struct key_source {
  const definitions* keys = nullptr;

  key_source() = default;
  template <class Catalog>
  key_source(const Catalog* metrics)  // NOLINT(google-explicit-constructor)
      : keys{metrics != nullptr ? &model_of(*metrics) : nullptr} {}
};

/// The bits of a NaN of our own. A NaN that is added differs from it, and so makes the whole sum missing.
inline constexpr std::uint64_t nothing_added = 0x7FF8'0000'0000'0ADDULL;

/// Where a counter's values go in a dispatch's row.
struct counter_places {
  std::uint32_t sum = 0;
  /// By instance, as far as the last one that a formula reads.
  std::vector<std::uint32_t> instances{};
  /// What its handle holds.
  std::uint32_t name_hash = 0;
};

/// A timestamp with all its digits, which a double would round.
struct exact_time {
  std::uint64_t whole = 0;
  double rest = 0;
  bool is_given = false;

  template <class Number>
  void add(Number value) {
    if constexpr (std::is_integral_v<Number>) {
      whole += static_cast<std::uint64_t>(value);
    } else {
      rest += static_cast<double>(value);
    }
    is_given = true;
  }
};

}  // namespace detail

/// How a recorder evaluates its formulas.
struct recorder_options {
  /// Where `$cu_per_gpu` and the like come from.
  system_info system{};
  normalization per = normalization::per_kernel;
  /// How a per-dispatch formula becomes one number.
  averaging average = averaging::pooled;
  /// A `const catalog*` in which keys are looked up. By default, the built-in catalogue.
  detail::key_source metrics{};
  /// The counters that will be added, which may go beyond the schema. By default, any of the schema's.
  std::vector<std::string> collected{};
};

/// A counter or a launch field whose name has been looked up. It serves a recorder and its forks. Where it
/// would mean another counter, it is an error.
struct counter_handle {
  std::uint32_t index;
  /// 0 in a handle that was made by hand, which is not checked.
  std::uint32_t name_hash = 0;
};

/// A kernel whose name has been looked up. It serves its recorder, and forks that are made afterwards. Where
/// it would mean another kernel, it is an error.
struct kernel_handle {
  std::uint32_t index;
  /// 0 in a handle that was made by hand, which is not checked.
  std::uint32_t name_hash = 0;
};

/// Evaluates formulas over dispatches that arrive one at a time: `add` each value, then `commit`. Once it
/// has seen every kernel it allocates nothing, unless quantiles or nested reductions make it keep values.
/// One thread uses a recorder at a time: `fork` one for each, and merge their `results`.
class any_recorder {
 public:
  explicit any_recorder(std::shared_ptr<const detail::recorder_layout> layout);
  any_recorder(const any_recorder&) = delete;
  any_recorder(any_recorder&& other) noexcept;
  any_recorder& operator=(const any_recorder&) = delete;
  any_recorder& operator=(any_recorder&& other) noexcept;
  ~any_recorder();

  /// A recorder of the same formulas, without dispatches. Nothing is compiled again.
  [[nodiscard]] any_recorder fork() const;

  /// The counters that the formulas read, which are the ones to ask a profiler for.
  [[nodiscard]] const std::vector<std::string>& needed_counters() const WAVEMETER_LIFETIME_BOUND;
  /// The handle of a counter (`X` or `X_sum`) or a launch field. An unknown name is an error.
  [[nodiscard]] counter_handle counter(std::string_view name) const;
  /// The same, but empty for an unknown name.
  [[nodiscard]] std::optional<counter_handle> find_counter(std::string_view name) const;
  /// The handle of a kernel, which spares `commit` the hashing of a long name.
  kernel_handle kernel(std::string_view name);

  /// Adds to the counter's value in the current dispatch. One that gets nothing, or a NaN, is missing there.
  /// Without a `Duration`, the two timestamps give one.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void add(counter_handle counter, Number value) {
    add_at(places_of(counter).sum, static_cast<double>(value));
    if (counter.index == detail::start_field || counter.index == detail::end_field) [[unlikely]]
      times_[counter.index == detail::end_field ? 1 : 0].add(value);
  }

  /// The same for one instance, which formulas can then also read as `X[instance]`.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void add(counter_handle counter, std::size_t instance, Number value) {
    add(counter, value);
    const detail::counter_places& places = places_[counter.index];
    ++instances_added_[places.sum];
    if (instance < places.instances.size()) add_at(places.instances[instance], static_cast<double>(value));
  }

  /// Ends the current dispatch, as one of this kernel.
  void commit(kernel_handle kernel);
  void commit(std::string_view kernel_name = {}) { commit(kernel(kernel_name)); }
  /// Forgets what was added since the last `commit`.
  void discard() noexcept;

  /// All that has been committed. The reference is good until the next `commit`; copy it to keep or merge it.
  [[nodiscard]] const summary& results() WAVEMETER_LIFETIME_BOUND;

 private:
  [[nodiscard]] const detail::counter_places& places_of(counter_handle counter) const {
    if (counter.index >= places_.size() ||
        (counter.name_hash != places_[counter.index].name_hash && counter.name_hash != 0))
      throw_foreign_handle();
    return places_[counter.index];
  }
  void add_at(std::uint32_t place, double value) {
    row_[place] =
        std::bit_cast<std::uint64_t>(row_[place]) == detail::nothing_added ? value : row_[place] + value;
  }
  [[noreturn]] static void throw_foreign_handle();

  std::unique_ptr<detail::recorder_state> state_;
  /// These three point into the state, so that `add` is inline.
  std::span<const detail::counter_places> places_;
  std::span<double> row_;
  std::span<std::uint32_t> instances_added_;
  std::array<detail::exact_time, 2> times_{};
};

namespace detail {

/// `builtin` serves keys unless the options name a catalogue; it may be null.
any_recorder make_recorder(const schema_info& schema, std::span<const any_formula> formulas,
                           const recorder_options& options, const definitions* builtin);

}  // namespace detail
}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/eval/summary/any_recorder.ipp>
#endif
