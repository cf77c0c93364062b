#include "types.hpp"

#include <array>
#include <utility>

namespace gemm {
namespace {

/// A real type and its complex twin, without the `_r` or `_c`.
struct scalar_type {
  std::string_view name;
  double bytes;
  std::string_view rate_metric;
};

constexpr std::array<scalar_type, 16> scalar_types{{
    {"f32", 4, "mfma.flops_f32"},
    {"f16", 2, "mfma.flops_f16"},
    {"bf16", 2, "mfma.flops_bf16"},
    {"f64", 8, "mfma.flops_f64"},
    {"xf32", 4, "gemm.flops_xf32"},
    {"i32", 4, ""},
    {"u32", 4, ""},
    {"i8", 1, "mfma.iops_i8"},
    {"u8", 1, "mfma.iops_i8"},
    {"f8", 1, "mfma.flops_f8"},
    {"bf8", 1, "mfma.flops_f8"},
    {"f8_fnuz", 1, "mfma.flops_f8"},
    {"bf8_fnuz", 1, "mfma.flops_f8"},
    {"f6", 0.75, "mfma.flops_f6f4"},
    {"bf6", 0.75, "mfma.flops_f6f4"},
    {"f4", 0.5, "mfma.flops_f6f4"},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> other_spellings{{
    {"h", "f16_r"},
    {"s", "f32_r"},
    {"d", "f64_r"},
    {"c", "f32_c"},
    {"z", "f64_c"},
    // ROCm 6.0 to 6.2 misspell it.
    {"i_r32", "i32_r"},
    // Profile records have these, which hipblaslt-bench does not take.
    {"f32_fast_bf16_r", "f32_bf16_r"},
    {"f32_fast_f16_r", "f32_f16_r"},
}};

const scalar_type* find_scalar(std::string_view type) {
  if (!type.ends_with("_r") && !is_complex(type)) return nullptr;
  type.remove_suffix(2);
  for (const scalar_type& known : scalar_types) {
    if (known.name == type) return &known;
  }
  return nullptr;
}

bool drop_suffix(std::string_view& name, std::string_view suffix) {
  const bool has_it = name.ends_with(suffix);
  if (has_it) name.remove_suffix(suffix.size());
  return has_it;
}

bool names_gemm(std::string_view name) {
  if (!drop_suffix(name, "_ex3")) drop_suffix(name, "_ex");
  return name == "gemm" || name == "gemm_batched" || name == "gemm_strided_batched";
}

}  // namespace

[[gnu::flatten]] std::string_view canonical_type(std::string_view name) {
  if (name.starts_with("c_")) name.remove_prefix(2);
  for (const auto& [spelling, type] : other_spellings) {
    if (name == spelling) return type;
  }
  return name;
}

std::optional<double> element_bytes(std::string_view type) {
  const scalar_type* scalar = find_scalar(type);
  if (scalar == nullptr) return std::nullopt;
  return scalar->bytes * (is_complex(type) ? 2 : 1);
}

std::string_view rate_metric(std::string_view input_type, std::string_view compute_type) {
  // These compute types narrow the inputs before they multiply.
  if (compute_type.ends_with("_bf16_r")) input_type = "bf16_r";
  if (compute_type.ends_with("_f16_r")) input_type = "f16_r";
  if (compute_type == "xf32_r") input_type = compute_type;
  const scalar_type* scalar = find_scalar(input_type);
  return scalar == nullptr ? std::string_view{} : scalar->rate_metric;
}

std::vector<std::string> rate_metrics() {
  std::vector<std::string> keys;
  for (const scalar_type& known : scalar_types) {
    if (!known.rate_metric.empty()) keys.emplace_back(known.rate_metric);
  }
  return keys;
}

[[gnu::flatten]] function_name read_function_name(std::string_view name) {
  constexpr std::string_view prefix = "rocblas_";
  if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  drop_suffix(name, "_64");
  if (name.find_first_of("hsdcz") == 0 && names_gemm(name.substr(1))) {
    return {.bench_name = name.substr(1), .type = canonical_type(name.substr(0, 1)), .is_gemm = true};
  }
  return {.bench_name = name, .is_gemm = names_gemm(name)};
}

}  // namespace gemm
