#pragma once

// The calls of some logs, counted. Its size depends on the distinct shapes, not on the length of the logs.

#include "call.hpp"

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace gemm {

/// Totals outgrow both a double's 53 bits and 64-bit integers: an hour of one GPU is 2^62 FLOPs.
using total = __uint128_t;

/// The calls of one shape that agree in function, types and whether they read C.
struct variant {
  std::string function{};
  std::array<std::string, 5> types{};
  bool reads_c = false;
  total calls = 0;
  /// Repeats the first of them.
  std::string command{};
};

struct tally {
  std::map<std::string, total, std::less<>> functions{};
  std::map<shape, std::vector<variant>> shapes{};
};

struct log_contents {
  /// Indexed by `library`. They are never added up: rocBLAS passes some of its calls on to hipBLASLt.
  std::array<tally, 2> libraries{};
  std::vector<std::string> warnings{};
};

/// Reads the logs as one. `only`, if given, is the form of record to count.
log_contents read_logs(std::span<const std::string> paths, std::optional<form> only);

}  // namespace gemm
