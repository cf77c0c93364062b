#pragma once

// A GEMM call as a wavemeter schema, and what it costs as metrics. A value that is unknown, such as the
// size of a new type, is missing, and so is every metric that depends on it.

#include <wavemeter/expr/functions.hpp>
#include <wavemeter/schema/schema.hpp>

namespace gemm::metrics {

using schema = wavemeter::schema<"gemm", "M", "N", "K", "BATCH", "IS_COMPLEX", "READS_C", "A_BYTES",
                                 "B_BYTES", "C_BYTES", "D_BYTES", "PEAK_GFLOPS", "PEAK_GB_PER_S">;

inline constexpr auto m = schema::counter<"M">;
inline constexpr auto n = schema::counter<"N">;
inline constexpr auto k = schema::counter<"K">;
inline constexpr auto batch = schema::counter<"BATCH">;
inline constexpr auto is_complex = schema::counter<"IS_COMPLEX">;
inline constexpr auto reads_c = schema::counter<"READS_C">;
// Of one element.
inline constexpr auto a_bytes = schema::counter<"A_BYTES">;
inline constexpr auto b_bytes = schema::counter<"B_BYTES">;
inline constexpr auto c_bytes = schema::counter<"C_BYTES">;
inline constexpr auto d_bytes = schema::counter<"D_BYTES">;
// Of the GPU, for the call's types.
inline constexpr auto peak_gflops = schema::counter<"PEAK_GFLOPS">;
inline constexpr auto peak_gb_per_s = schema::counter<"PEAK_GB_PER_S">;

inline constexpr auto flops = wavemeter::where(is_complex, 8, 2) * m * n * k * batch;
/// The least traffic: each matrix crosses the memory bus once.
inline constexpr auto bytes =
    batch * (m * k * a_bytes + k * n * b_bytes + m * n * (d_bytes + wavemeter::where(reads_c, c_bytes, 0)));

inline constexpr auto compute_ns = flops / peak_gflops;
inline constexpr auto memory_ns = bytes / peak_gb_per_s;
inline constexpr auto is_memory_bound = memory_ns > compute_ns;
inline constexpr auto least_us = wavemeter::max(compute_ns, memory_ns) / 1000;

}  // namespace gemm::metrics
