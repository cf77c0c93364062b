#pragma once

#include <wavemeter/eval/summary.hpp>
#include <wavemeter/eval/summary/summary_bytes.hpp>
#include <wavemeter/eval/summary/summary_data.hpp>

#include <utility>

namespace wavemeter {
namespace detail {

inline std::size_t dispatches_in(std::span<const kernel_summary> parts) {
  std::size_t total = 0;
  for (const kernel_summary& part : parts) total += part.first_stage.dispatches;
  return total;
}

inline std::vector<result> formula_values(const summary_data& data, std::span<const kernel_summary> parts) {
  std::vector<result> values = data.outcome_over(parts).values;
  values.resize(values.size() - data.plan().kernel_outputs);
  return values;
}

}  // namespace detail

WAVEMETER_INLINE summary::summary() = default;
WAVEMETER_INLINE summary::summary(summary&& other) noexcept = default;
WAVEMETER_INLINE summary& summary::operator=(summary&& other) noexcept = default;
WAVEMETER_INLINE summary::~summary() = default;

WAVEMETER_INLINE summary::summary(detail::summary_data data)
    : data_{std::make_unique<detail::summary_data>(std::move(data))} {}

WAVEMETER_INLINE summary::summary(const summary& other)
    : data_{other.data_ ? std::make_unique<detail::summary_data>(*other.data_) : nullptr} {}

WAVEMETER_INLINE summary& summary::operator=(const summary& other) { return *this = summary{other}; }

WAVEMETER_INLINE std::vector<std::string> summary::kernels() const {
  std::vector<std::string> names;
  if (!data_) return names;
  for (const detail::kernel_summary& kernel : data_->kernels) {
    if (kernel.first_stage.dispatches > 0) names.push_back(kernel.name);
  }
  return names;
}

WAVEMETER_INLINE std::size_t summary::dispatches() const {
  return data_ ? detail::dispatches_in(data_->kernels) : 0;
}

WAVEMETER_INLINE std::size_t summary::dispatches(std::string_view kernel) const {
  return data_ ? detail::dispatches_in(data_->kernel_named(kernel)) : 0;
}

WAVEMETER_INLINE std::vector<result> summary::values() const {
  return data_ ? detail::formula_values(*data_, data_->kernels) : std::vector<result>{};
}

WAVEMETER_INLINE std::vector<result> summary::values(std::string_view kernel) const {
  return data_ ? detail::formula_values(*data_, data_->kernel_named(kernel)) : std::vector<result>{};
}

WAVEMETER_INLINE std::vector<std::string> summary::warnings() const {
  if (!data_) return {};
  return {data_->warnings.begin(), data_->warnings.end()};
}

WAVEMETER_INLINE void summary::merge(const summary& other) {
  if (!data_) {
    *this = other;
  } else if (&other == this) {
    data_->merge(detail::summary_data{*data_});
  } else if (other.data_) {
    data_->merge(*other.data_);
  }
}

WAVEMETER_INLINE std::string summary::serialize() const { return detail::summary_to_bytes(data_.get()); }

WAVEMETER_INLINE summary summary::deserialize(std::string_view bytes) {
  std::optional<detail::summary_data> data = detail::summary_from_bytes(bytes);
  return data ? summary{std::move(*data)} : summary{};
}

}  // namespace wavemeter
