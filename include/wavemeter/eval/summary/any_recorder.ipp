#pragma once

#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/eval/compile/channels.hpp>
#include <wavemeter/eval/compile/inputs.hpp>
#include <wavemeter/eval/run/reasons.hpp>
#include <wavemeter/eval/summary/recorder_layout.hpp>
#include <wavemeter/eval/summary/row_gatherer.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>

#include <algorithm>
#include <utility>

namespace wavemeter {
namespace detail {

/// Never 0.
inline std::uint32_t handle_hash(std::string_view name) {
  return static_cast<std::uint32_t>(string_hash{}(name)) | 1U;
}

/// A gatherer, and where each handle's values go in its row.
class recorder_state : public row_gatherer {
 public:
  explicit recorder_state(std::shared_ptr<const recorder_layout> shared)
      : row_gatherer{shared->plan},
        layout{std::move(shared)},
        row(width() + 1, std::bit_cast<double>(nothing_added)),
        instances_added(row.size()) {
    const auto unread = static_cast<std::uint32_t>(width());
    const std::vector<counter_info>& handles = layout->columns.handles();
    places.reserve(handles.size());
    for (const counter_info& counter : handles)
      places.push_back({.sum = unread, .name_hash = handle_hash(counter.name)});
    for (const std::uint32_t handle : layout->needed) needed.emplace_back(handles[handle].name);
    for (std::uint32_t place = 0; place < unread; ++place) {
      const auto [handle, instance] = layout->columns.source_of(layout->plan->columns[place]);
      counter_places& of_counter = places[handle];
      if (instance == no_subscript) {
        of_counter.sum = place;
        if (handles[handle].instances > 0)
          sums_.push_back({place, handles[handle].name, {handles[handle], layout->system}});
      } else {
        const auto index = static_cast<std::size_t>(instance);
        of_counter.instances.resize(std::max(of_counter.instances.size(), index + 1), unread);
        of_counter.instances[index] = place;
      }
    }
  }

  /// Notes the sums that the current dispatch made of too few instances.
  void check_sums(std::uint32_t kernel) {
    for (watched_sum& sum : sums_) {
      const std::uint32_t added = instances_added[sum.place];
      if (added == 0 || added >= sum.wanted.count) continue;
      summary_data& data = *data_of(gathered);
      std::vector<std::uint8_t>& seen = data.kernels[kernel].first_stage.column_seen;
      if (sum.place < seen.size()) seen[sum.place] = column_has_value | column_is_partial;
      if (!std::exchange(sum.was_said, true))
        data.warnings.insert(reasons::partial_sum(sum.name, added, sum.wanted.count, sum.wanted.is_certain));
    }
  }

  void forget_instances() {
    for (const watched_sum& sum : sums_) instances_added[sum.place] = 0;
  }

  std::shared_ptr<const recorder_layout> layout;
  /// The current dispatch. Its last place takes the values that no formula reads.
  std::vector<double> row;
  /// By place in the row.
  std::vector<std::uint32_t> instances_added;
  /// By handle.
  std::vector<counter_places> places;
  std::vector<std::uint32_t> kernel_hashes;
  std::vector<std::string> needed;

 private:
  struct watched_sum {
    std::uint32_t place;
    std::string_view name;
    channels_of_sum wanted;
    bool was_said = false;
  };

  std::vector<watched_sum> sums_;
};

/// Missing unless it is positive.
inline double time_between(const exact_time& start, const exact_time& end) {
  const double wholes = end.whole >= start.whole ? static_cast<double>(end.whole - start.whole)
                                                 : -static_cast<double>(start.whole - end.whole);
  const double time = wholes + (end.rest - start.rest);
  return time > 0 ? time : missing_value;
}

/// Offers the instances in an input such as `X[3]` or `X[channel]`. `X[all]` falls back on the sum.
inline void offer_instances(std::string_view input, recorder_columns& columns) {
  const std::size_t open = input.find('[');
  if (open == std::string_view::npos || input.ends_with("[all]")) return;
  const auto index = parse_count(input.substr(open + 1, input.size() - open - 2));
  const auto first = static_cast<unsigned>(index.value_or(0));
  columns.add_instances(input.substr(0, open), first, index ? first : max_channels);
}

WAVEMETER_INLINE any_recorder make_recorder(const schema_info& schema, std::span<const any_formula> formulas,
                                            const recorder_options& options, const definitions* builtin) {
  const definitions* keys = options.metrics.keys != nullptr ? options.metrics.keys : builtin;
  recorder_columns columns{schema, options.collected};
  for (const any_formula& formula : formulas) {
    const formula_inputs inputs = inputs_of(code_of(formula), keys, &schema, options.per);
    for (const std::string& input : inputs.counters) offer_instances(input, columns);
  }
  const auto compile = [&](const column_index& index, const system_info& system) {
    return compile_recording(formulas, {&index, &system, &schema, keys, options.per, options.average});
  };
  return any_recorder{lay_out_recorder(schema, std::move(columns), options.system, compile)};
}

}  // namespace detail

WAVEMETER_INLINE any_recorder::any_recorder(std::shared_ptr<const detail::recorder_layout> layout)
    : state_{std::make_unique<detail::recorder_state>(std::move(layout))},
      places_{state_->places},
      row_{state_->row},
      instances_added_{state_->instances_added} {}

WAVEMETER_INLINE any_recorder::any_recorder(any_recorder&& other) noexcept = default;
WAVEMETER_INLINE any_recorder& any_recorder::operator=(any_recorder&& other) noexcept = default;
WAVEMETER_INLINE any_recorder::~any_recorder() = default;

WAVEMETER_INLINE any_recorder any_recorder::fork() const {
  any_recorder forked{state_->layout};
  for (const detail::kernel_summary& known : data_of(state_->gathered)->kernels) forked.kernel(known.name);
  return forked;
}

WAVEMETER_INLINE const std::vector<std::string>& any_recorder::needed_counters() const {
  return state_->needed;
}

WAVEMETER_INLINE std::optional<counter_handle> any_recorder::find_counter(std::string_view name) const {
  const auto handle = state_->layout->columns.handle_of(name);
  return handle ? std::optional{counter_handle{*handle, places_[*handle].name_hash}} : std::nullopt;
}

WAVEMETER_INLINE counter_handle any_recorder::counter(std::string_view name) const {
  if (const auto handle = find_counter(name)) return *handle;
  const detail::recorder_columns& columns = state_->layout->columns;
  detail::nearest_name nearest{name};
  for (const counter_info& known : columns.handles()) nearest.consider(known.name);
  throw error{detail::concat(columns.schema_name(), " has no counter ", name, nearest.suggestion()),
              error_kind::usage};
}

WAVEMETER_INLINE kernel_handle any_recorder::kernel(std::string_view name) {
  const std::uint32_t index = state_->add_kernel(name);
  if (index == state_->kernel_hashes.size()) state_->kernel_hashes.push_back(detail::handle_hash(name));
  return {index, state_->kernel_hashes[index]};
}

WAVEMETER_INLINE void any_recorder::commit(kernel_handle kernel) {
  const std::vector<std::uint32_t>& hashes = state_->kernel_hashes;
  if (kernel.index >= hashes.size() || (kernel.name_hash != hashes[kernel.index] && kernel.name_hash != 0))
    throw_foreign_handle();
  double& duration = row_[places_[detail::duration_field].sum];
  if (times_[0].is_given && times_[1].is_given &&
      std::bit_cast<std::uint64_t>(duration) == detail::nothing_added)
    duration = detail::time_between(times_[0], times_[1]);
  state_->check_sums(kernel.index);
  state_->commit(kernel.index, row_.data());
  discard();
}

WAVEMETER_INLINE void any_recorder::discard() noexcept {
  std::fill(row_.begin(), row_.end(), std::bit_cast<double>(detail::nothing_added));
  if (state_) state_->forget_instances();
  times_ = {};
}

WAVEMETER_INLINE const summary& any_recorder::results() {
  state_->flush();
  return state_->gathered;
}

WAVEMETER_INLINE void any_recorder::throw_foreign_handle() {
  throw error{"the handle comes from another recorder", error_kind::usage};
}

}  // namespace wavemeter
