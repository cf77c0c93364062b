#pragma once

#include <wavemeter/catalog/advice_model.hpp>
#include <wavemeter/core/ids.hpp>
#include <wavemeter/core/result.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace wavemeter {

/// The most that a memory level (in GB/s) or an arithmetic pipeline (in GFLOP/s) can do.
struct ceiling {
  /// "HBM", "L2", "L1", "LDS", or such as "VALU F32" and "MFMA BF16".
  std::string name{};
  result rate{};
  /// From the profile's roofline.csv, or from the user; otherwise theoretical.
  bool measured = false;
  /// The character that stands for a memory level in a terminal's plot. If empty, its name's first.
  std::string mark{};
};

/// A kernel against one memory level.
struct roofline_point {
  /// Operations per byte.
  result intensity{};
  /// In GB/s.
  result bandwidth{};
};

/// A kernel on the roofline.
struct roofline_kernel {
  kernel_id id{};
  std::string name{};
  /// In GFLOP/s.
  result performance{};
  /// One for each of the model's memory ceilings.
  std::vector<roofline_point> points{};
  /// The name of the ceiling that the kernel is closest to, of the level or the unit that `verdict` blames if
  /// it blames one; empty when that cannot be told.
  std::string bound{};
  /// Whether that ceiling is a memory level's.
  bool memory_bound = false;
  /// How much of that ceiling the kernel reaches.
  result percent_of_roof{};
  /// What `advise` says bounds the kernel. With `latency` and `launch`, no ceiling does.
  finding_kind verdict = finding_kind::unknown;
};

/// Ceilings, and the kernels under them.
struct roofline_model {
  /// What is counted: "FLOP", or "OP" when integer operations are.
  std::string operation = "FLOP";
  /// HBM, L2, L1 and LDS; for counted work, the one level that it names.
  std::vector<ceiling> memory{};
  std::vector<ceiling> compute{};
  /// By their time in the selection, the longest first.
  std::vector<roofline_kernel> kernels{};
};

}  // namespace wavemeter
