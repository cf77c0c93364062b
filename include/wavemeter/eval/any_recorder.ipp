#pragma once

#include <wavemeter/eval/any_recorder.hpp>
#include <wavemeter/eval/inputs.hpp>
#include <wavemeter/eval/recorder_layout.hpp>
#include <wavemeter/eval/row_runner.hpp>
#include <wavemeter/eval/summary_data.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace wavemeter {
namespace detail {

/// Holds committed dispatches back until there is a block of them, then runs each kernel's together. One
/// block serves all the kernels, so a kernel costs only its summary.
class recorder_state {
 public:
  explicit recorder_state(std::shared_ptr<const recorder_layout> shared)
      : layout{std::move(shared)},
        row(layout->plan->columns.size() + 1, std::bit_cast<double>(nothing_added)),
        gathered{summary_data{layout->plan}},
        held_(block_rows * width()) {
    const recording& plan = *layout->plan;
    if (!plan.code->stages().empty()) runner_.emplace(plan, 0, scalar_values{*plan.code});
    assign_places();
  }

  std::uint32_t add_kernel(std::string_view name) {
    const std::size_t kernel = data().add_kernel(name);
    if (kernel == last_held_.size()) last_held_.push_back(no_row);
    return static_cast<std::uint32_t>(kernel);
  }

  [[nodiscard]] std::size_t kernel_count() const { return last_held_.size(); }

  void commit(std::uint32_t kernel) {
    std::copy_n(row.begin(), width(), held_.begin() + static_cast<std::ptrdiff_t>(count_ * width()));
    links_[count_] = {.kernel = kernel, .next = no_row};
    const std::uint32_t previous = std::exchange(last_held_[kernel], count_);
    if (previous != no_row) links_[previous].next = count_;
    if (++count_ == block_rows) flush();
  }

  void flush() {
    const std::uint32_t count = std::exchange(count_, 0);
    for (std::uint32_t first = 0; first < count; ++first) {
      const std::uint32_t kernel = links_[first].kernel;
      if (std::exchange(last_held_[kernel], no_row) != no_row) run_from(first, data().kernels[kernel]);
    }
  }

  std::shared_ptr<const recorder_layout> layout;
  /// The current dispatch. Its last place takes the values that no formula reads.
  std::vector<double> row;
  /// By handle.
  std::vector<counter_places> places;
  std::vector<std::string> needed;
  summary gathered;

 private:
  static constexpr std::uint32_t no_row = ~std::uint32_t{0};

  /// Chains the held rows of one kernel.
  struct link {
    std::uint32_t kernel;
    std::uint32_t next;
  };

  [[nodiscard]] std::size_t width() const { return row.size() - 1; }
  summary_data& data() { return *data_of(gathered); }

  void assign_places() {
    const auto unread = static_cast<std::uint32_t>(width());
    const std::vector<counter_info>& handles = layout->columns.handles();
    places.assign(handles.size(), {.sum = unread});
    for (std::uint32_t place = 0; place < unread; ++place) {
      const auto [handle, instance] = layout->columns.source_of(layout->plan->columns[place]);
      counter_places& of_counter = places[handle];
      const bool is_new = of_counter.sum == unread && of_counter.instances.empty();
      if (is_new && handle >= launch_fields.size()) needed.emplace_back(handles[handle].name);
      if (instance == no_subscript) {
        of_counter.sum = place;
      } else {
        const auto index = static_cast<std::size_t>(instance);
        of_counter.instances.resize(std::max(of_counter.instances.size(), index + 1), unread);
        of_counter.instances[index] = place;
      }
    }
  }

  void run_from(std::uint32_t first, kernel_summary& into) {
    const std::size_t kept = layout->plan->shape.kept_width;
    for (std::uint32_t at = first; at != no_row; at = links_[at].next) {
      const double* values = held_.data() + at * width();
      if (kept > 0) into.rows.insert(into.rows.end(), values, values + kept);
      if (runner_) {
        runner_->add(values, into.first_stage);
      } else {
        ++into.first_stage.dispatches;
      }
    }
    if (runner_) runner_->flush(into.first_stage);
  }

  /// Empty when no formula depends on the dispatches.
  std::optional<row_runner> runner_;
  std::vector<double> held_;
  std::array<link, block_rows> links_{};
  std::uint32_t count_ = 0;
  /// By kernel.
  std::vector<std::uint32_t> last_held_;
};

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
  const column_index index = columns.index();
  auto plan = compile_recording(formulas, {.columns = &index,
                                           .system = &options.system,
                                           .schema = &schema,
                                           .keys = keys,
                                           .per = options.per,
                                           .average = options.average});
  return any_recorder{
      std::make_shared<const recorder_layout>(recorder_layout{std::move(columns), std::move(plan)})};
}

}  // namespace detail

WAVEMETER_INLINE any_recorder::any_recorder(std::shared_ptr<const detail::recorder_layout> layout)
    : state_{std::make_unique<detail::recorder_state>(std::move(layout))},
      places_{state_->places},
      row_{state_->row} {}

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
  return handle ? std::optional{counter_handle{*handle}} : std::nullopt;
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
  return {state_->add_kernel(name)};
}

WAVEMETER_INLINE void any_recorder::commit(kernel_handle kernel) {
  if (kernel.index >= state_->kernel_count()) throw_foreign_handle();
  state_->commit(kernel.index);
  discard();
}

WAVEMETER_INLINE void any_recorder::discard() noexcept {
  std::fill(row_.begin(), row_.end(), std::bit_cast<double>(detail::nothing_added));
}

WAVEMETER_INLINE const summary& any_recorder::results() {
  state_->flush();
  return state_->gathered;
}

WAVEMETER_INLINE void any_recorder::throw_foreign_handle() {
  throw error{"the handle comes from another recorder", error_kind::usage};
}

}  // namespace wavemeter
