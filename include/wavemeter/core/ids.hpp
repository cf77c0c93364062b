#pragma once

#include <compare>
#include <cstdint>

namespace wavemeter {
namespace detail {

/// A number that converts neither from a plain one nor from another kind of id.
template <class Id, class Number>
struct strong_id {
  Number value{};

  constexpr strong_id() = default;
  constexpr explicit strong_id(Number number) : value{number} {}

  friend constexpr bool operator==(const Id& a, const Id& b) { return a.value == b.value; }
  friend constexpr auto operator<=>(const Id& a, const Id& b) { return a.value <=> b.value; }
};

}  // namespace detail

/// A dispatch, by the id that the profiler gave it. Ids may have gaps.
struct dispatch_id : detail::strong_id<dispatch_id, std::uint64_t> {
  using strong_id::strong_id;
};

/// A kernel, by its rank in total time over the whole profile: 0 is the hottest.
struct kernel_id : detail::strong_id<kernel_id, std::uint32_t> {
  using strong_id::strong_id;
};

/// A GPU, by the id that the profiler gave it.
struct gpu_id : detail::strong_id<gpu_id, std::uint32_t> {
  using strong_id::strong_id;
};

}  // namespace wavemeter
