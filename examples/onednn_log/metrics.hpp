#pragma once

// An execution of a primitive as a wavemeter schema, and what is reported of many as metrics.

#include <wavemeter/expr/functions.hpp>
#include <wavemeter/schema/schema.hpp>

namespace onednn::metrics {

/// A time is split into two whole numbers, whose sums are exact in doubles. So a total does not drift over
/// millions of lines, and does not depend on their order.
using execution = wavemeter::schema<"onednn", "REPEATS", "NANOSECONDS", "FEMTOSECONDS">;

inline constexpr auto repeats = execution::counter<"REPEATS">;
inline constexpr auto nanoseconds = execution::counter<"NANOSECONDS">;
/// What the whole nanoseconds leave over.
inline constexpr auto femtoseconds = execution::counter<"FEMTOSECONDS">;

inline constexpr auto count = wavemeter::sum(repeats);
inline constexpr auto total_ms =
    (wavemeter::sum(repeats * nanoseconds) * 1e6 + wavemeter::sum(repeats * femtoseconds)) / 1e12;
inline constexpr auto mean_ms = total_ms / count;
inline constexpr auto each_ms = (nanoseconds * 1e6 + femtoseconds) / 1e12;
inline constexpr auto min_ms = wavemeter::min(each_ms);
inline constexpr auto max_ms = wavemeter::max(each_ms);

/// One time in two runs.
using comparison = wavemeter::schema<"onednn_comparison", "BEFORE", "AFTER">;

inline constexpr auto before = comparison::counter<"BEFORE">;
inline constexpr auto after = comparison::counter<"AFTER">;

/// Rounded to the femtoseconds that the times have.
inline constexpr auto change = wavemeter::round(after - before, 12);
inline constexpr auto change_percent = 100 * change / before;

}  // namespace onednn::metrics
