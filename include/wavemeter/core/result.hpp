#pragma once

#include <wavemeter/core/error.hpp>
#include <wavemeter/core/missing.hpp>

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace wavemeter {

/// Why a result has no value.
enum class missing_cause {
  none,           ///< It has one.
  not_collected,  ///< The profile lacks a counter.
  not_on_arch,    ///< The GPU has no such counter or metric.
  unknown_spec,   ///< The system information lacks a field.
  zero_divisor,   ///< No dispatch had a non-zero divisor.
  bad_formula,    ///< The formula in an AMD panel file is faulty.
  no_value,       ///< Anything else: `None`, no dispatches, overflow.
};

namespace detail {

/// What it was that a profile did not collect.
enum class lack { other, counter, launch_field };

/// A reason, or a note and a unit, shared by all the results that it applies to.
struct remark {
  missing_cause cause = missing_cause::none;
  std::string text{};
  lack lacks = lack::other;
  /// See `result::launches`; 0 for none.
  std::size_t launches = 0;
  std::string unit{};
};
using shared_remark = std::shared_ptr<const remark>;

inline shared_remark make_remark(missing_cause cause, std::string text, lack lacks = lack::other) {
  return std::make_shared<const remark>(remark{cause, std::move(text), lacks});
}

}  // namespace detail

/// A finite number, or the reason why there is none. Reads like `std::optional<double>`.
class result {
 public:
  result() = default;
  explicit result(double value, detail::shared_remark remark = {})
      : value_{value}, remark_{std::move(remark)} {}

  [[nodiscard]] bool has_value() const noexcept { return !detail::is_missing(value_); }
  explicit operator bool() const noexcept { return has_value(); }
  double operator*() const noexcept { return value_; }
  [[nodiscard]] double value_or(double fallback) const noexcept { return has_value() ? value_ : fallback; }

  /// Throws an error that gives the reason when there is no value.
  [[nodiscard]] double value() const {
    if (!has_value()) detail::fail_with(error{std::string{why()}});
    return value_;
  }

  [[nodiscard]] missing_cause cause() const noexcept {
    if (has_value()) return missing_cause::none;
    return remark_ ? remark_->cause : missing_cause::no_value;
  }

  /// The reason in words, such as "counter TCC_HIT_sum was not collected"; empty when there is a value.
  [[nodiscard]] std::string_view why() const noexcept WAVEMETER_LIFETIME_BOUND {
    if (has_value()) return {};
    return remark_ ? std::string_view{remark_->text} : "no value";
  }

  /// A caution about the value, such as a share above 100%; usually empty.
  [[nodiscard]] std::string_view note() const noexcept WAVEMETER_LIFETIME_BOUND {
    return has_value() && remark_ ? std::string_view{remark_->text} : std::string_view{};
  }

  /// Such as "%" or "GB/s". Empty when there is no value, or when the formula does not tell.
  [[nodiscard]] std::string_view unit() const noexcept WAVEMETER_LIFETIME_BOUND {
    return has_value() && remark_ ? std::string_view{remark_->unit} : std::string_view{};
  }

  /// For a value of multiplexed counters, how many launches it rests on: the fewest that counted any one of
  /// them. Otherwise empty, as every dispatch was counted.
  [[nodiscard]] std::optional<std::size_t> launches() const noexcept {
    return has_value() && remark_ && remark_->launches != 0 ? std::optional{remark_->launches} : std::nullopt;
  }

  friend const detail::remark* remark_of(const result& value) { return value.remark_.get(); }

 private:
  double value_ = detail::missing_value;
  detail::shared_remark remark_;
};

namespace detail {

/// A value with one more note, which comes first.
inline result with_note(const result& value, const shared_remark& note) {
  if (remark_of(value) == nullptr || !value) return result{*value, note};
  remark both = *remark_of(value);
  both.text = note->text + (both.text.empty() ? "" : "; ") + both.text;
  return result{*value, std::make_shared<const remark>(std::move(both))};
}

inline lack lack_of(const result& value) {
  return remark_of(value) != nullptr ? remark_of(value)->lacks : lack::other;
}

}  // namespace detail
}  // namespace wavemeter
