#pragma once

// The names of element types and functions.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gemm {

/// One spelling a type: `s` and `c_f32_r` are `f32_r`. An unknown type keeps its name.
std::string_view canonical_type(std::string_view name);

constexpr bool is_complex(std::string_view type) { return type.ends_with("_c"); }

/// A fraction for the 4- and 6-bit types. Empty for a type that is newer than this program.
std::optional<double> element_bytes(std::string_view type);

/// The metric whose peak bounds a product of such inputs; empty when there is none.
std::string_view rate_metric(std::string_view input_type, std::string_view compute_type);
/// Every key that `rate_metric` can give.
std::vector<std::string> rate_metrics();

/// A function's name in parts: `rocblas_sgemm_batched` is `gemm_batched` on `f32_r`.
struct function_name {
  /// As `rocblas-bench -f` takes it.
  std::string_view bench_name{};
  /// Empty when the name does not tell.
  std::string_view type{};
  bool is_gemm = false;
};

function_name read_function_name(std::string_view name);

}  // namespace gemm
