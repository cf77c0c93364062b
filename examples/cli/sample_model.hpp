#pragma once

// Invented kernels, and counters that agree with them. Nothing here was measured.

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// The synthetic GPU, which has an MI210's figures.
namespace sample_gpu {
inline constexpr double cus = 104;
inline constexpr double engines = 8;
inline constexpr double ghz = 1.7;
inline constexpr unsigned channels = 32;
}  // namespace sample_gpu

/// How a kernel behaves.
struct sample_kernel {
  std::string_view name{};
  unsigned launches = 4;
  double nanoseconds = 0;
  double grid = 0;
  double workgroup = 256;
  double vgprs = 24;
  double agprs = 0;
  double lds_bytes = 0;
  double scratch_bytes = 0;
  double waves_per_cu = 28;

  // Instructions per wave.
  double fma_f32 = 0;
  double fma_f64 = 0;
  double integer = 12;
  double mfma_f16 = 0;
  double loads = 0;
  double stores = 0;
  /// How many of the loads, and as many of the stores, are for scratch memory.
  double spills = 0;
  double lds = 0;

  double active_lanes = 64;
  /// The 64-byte lines that one load or store touches.
  double lines = 4;
  /// Shares, from 0 to 1.
  double coalescing = 1;
  double l1_read_hits = 0;
  double l2_read_hits = 0;
  double conflicts_per_access = 0;
  /// How much more than its share every eighth L2 channel gets.
  double channel_skew = 0;
};

/// The kernels of the sample; `tuned` ones have taken some of the advice.
std::vector<sample_kernel> sample_kernels(bool tuned);

/// The counters of a dispatch that took so long, by the schema's names. Those left out are zero.
std::map<std::string, double, std::less<>> sample_counters(const sample_kernel& kernel, double nanoseconds);

}  // namespace cli
