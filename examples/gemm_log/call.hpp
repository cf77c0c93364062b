#pragma once

// A logged call of rocBLAS or hipBLASLt, and the parsers of the two forms in which they log one.

#include "../logs/scanner.hpp"

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gemm {

enum class library { rocblas, hipblaslt };
inline constexpr std::array<std::string_view, 2> library_names{"rocBLAS", "hipBLASLt"};

/// Bench records are command lines, one per call. Profile records are YAML, with a count.
enum class form { bench, profile };

struct shape {
  char trans_a = 'N';
  char trans_b = 'N';
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t batch = 1;

  friend auto operator<=>(const shape&, const shape&) = default;
};

/// An argument under the name that the log gives it, dashes and all. A switch has no value.
struct argument {
  std::string_view name{};
  std::string_view value{};
};

/// The views point into the record.
struct call {
  library from = library::rocblas;
  form logged_as = form::bench;
  std::string_view function{};
  std::vector<argument> arguments{};
  std::uint64_t count = 1;
  /// None when the function is not a GEMM; several for a grouped GEMM.
  std::vector<shape> shapes{};
  /// Of A, B, C and D, then the compute type, in canonical spelling.
  std::array<std::string_view, 5> types{};
  /// Beta is not zero, so C is read.
  bool reads_c = false;
};

/// What a record turned out to be.
enum class verdict {
  call,
  incomplete,
  rejected,   ///< A call with a negative or absurd size, which did no work.
  internal,   ///< A step of a call that has a record of its own.
  unrelated,  ///< Other output that holds a marker.
};

inline constexpr std::array<std::string_view, 5> markers{"rocblas-bench", "hipblaslt-bench",
                                                         "rocblas_function", "{ function:", "{function:"};

/// Fills `out`, whose memory is reused from one record to the next.
verdict parse(const logs::record& found, call& out);

/// A line for the shell that repeats the call.
std::string bench_command(const call& logged);

}  // namespace gemm
