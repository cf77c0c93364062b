#include "../logs/fields.hpp"
#include "call.hpp"
#include "types.hpp"

#include <wavemeter/core/numbers.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace gemm {
namespace {

/// The output is meant to be run, and the words come from a log: only plain ones are repeated.
bool is_plain(std::string_view word) {
  return std::all_of(word.begin(), word.end(), [](char c) {
    return logs::is_letter_or_digit(c) || std::string_view{"-+.,:/"}.find(c) != std::string_view::npos;
  });
}

void append(std::string& command, std::string_view flag, std::string_view value = {}) {
  if (!is_plain(flag) || !is_plain(value)) return;
  command += fmt::format(" {}{}{}", flag, value.empty() ? "" : " ", value);
}

/// The keys of a profile record that the bench programs take under the same name.
constexpr std::array<std::string_view, 27> shared_names{"alpha",       "alphai",      "beta",
                                                        "betai",       "lda",         "ldb",
                                                        "ldc",         "ldd",         "stride_a",
                                                        "stride_b",    "stride_c",    "stride_d",
                                                        "scaleA",      "scaleB",      "scaleC",
                                                        "scaleD",      "scale_type",  "bias_type",
                                                        "bias_source", "aux_type",    "activation_type",
                                                        "gradient",    "swizzleA",    "swizzleB",
                                                        "use_e",       "bias_vector", "scaleAlpha_vector"};

/// These take a number, whereas the other truth values are switches.
bool is_scale_mode(std::string_view key) {
  return key == "scaleA" || key == "scaleB" || key == "scaleC" || key == "scaleD";
}

bool uses_aux_matrix(const call& logged) {
  return std::any_of(logged.arguments.begin(), logged.arguments.end(), [](const argument& one) {
    return one.name == "use_e" && (one.value == "true" || one.value == "1");
  });
}

/// Older bench programs lack some flags, so those are left out where they say nothing.
bool is_worth_passing(std::string_view key, std::string_view value, const call& logged) {
  if (key == "aux_type" && !uses_aux_matrix(logged)) return false;
  const bool is_newer = key == "alphai" || key == "betai" || is_scale_mode(key);
  return value != "false" && !(is_newer && wavemeter::parse_number(value) == 0.0) &&
         std::find(shared_names.begin(), shared_names.end(), key) != shared_names.end();
}

void append_types(std::string& command, const call& logged, std::string_view function) {
  constexpr std::array<std::string_view, 4> flags{"--a_type", "--b_type", "--c_type", "--d_type"};
  for (std::size_t i = 0; i < flags.size(); ++i) append(command, flags.at(i), logged.types.at(i));
  append(command, function.ends_with("_ex3") ? "--composite_compute_type" : "--compute_type",
         logged.types.back());
}

void append_profile_record(std::string& command, const call& logged) {
  const bool is_lt = logged.from == library::hipblaslt;
  const function_name name = read_function_name(logged.function);
  if (!is_lt) append(command, "-f", name.bench_name);
  if (!name.type.empty()) append(command, "-r", name.type);

  const shape& size = logged.shapes.front();
  append(command, is_lt ? "--transA" : "--transposeA", {&size.trans_a, 1});
  append(command, is_lt ? "--transB" : "--transposeB", {&size.trans_b, 1});
  for (const shape& member : logged.shapes) {
    command += fmt::format(" -m {} -n {} -k {}", member.m, member.n, member.k);
  }
  if (logged.shapes.size() > 1) append(command, "--grouped_gemm");
  for (const auto& [key, value] : logged.arguments) {
    if (!is_worth_passing(key, value, logged)) continue;
    const std::string_view if_true = is_scale_mode(key) ? "1" : "";
    append(command, fmt::format("--{}", key), value == "true" ? if_true : value);
  }
  if (size.batch != 1) command += fmt::format(" --batch_count {}", size.batch);
  if (name.type.empty()) append_types(command, logged, name.bench_name);
}

}  // namespace

std::string bench_command(const call& logged) {
  std::string command = logged.from == library::rocblas ? "./rocblas-bench" : "hipblaslt-bench";
  if (logged.logged_as == form::profile) {
    append_profile_record(command, logged);
  } else {
    for (const auto& [flag, value] : logged.arguments) append(command, flag, value);
  }
  return command;
}

}  // namespace gemm
