#pragma once

// What each shape costs, and the ranking by it.

#include "tally.hpp"

#include <array>
#include <map>
#include <string>
#include <vector>

namespace gemm {

/// A GPU model's peak rates, as the catalogue states them. Without a model, all are missing.
class peaks {
 public:
  peaks() = default;
  explicit peaks(std::string_view model);

  [[nodiscard]] const std::string& model() const { return model_; }
  [[nodiscard]] double gb_per_s() const;
  [[nodiscard]] double gflops(const variant& calls) const;

 private:
  [[nodiscard]] double peak_of(std::string_view key) const;

  std::string model_;
  /// By metric key.
  std::map<std::string, double, std::less<>> rates_;
};

/// Of some calls together.
struct cost {
  total calls = 0;
  total flops = 0;
  /// Of the calls whose types are known.
  total bytes = 0;
  bool has_all_bytes = true;
  /// NaN when a peak or a type is unknown.
  double least_us = 0;
  total memory_bound_calls = 0;

  cost& operator+=(const cost& more);
  /// FLOPs per byte; NaN when unknown.
  [[nodiscard]] double intensity() const;
  /// "memory", "compute", "mixed", or empty when unknown.
  [[nodiscard]] std::string_view bound() const;
};

/// Points into the tally.
struct ranked_shape {
  shape size{};
  const std::vector<variant>* variants = nullptr;
  cost sum{};
};

enum class ranking { calls, flops, bytes, time };
inline constexpr std::array<std::string_view, 4> ranking_names{"calls", "flops", "bytes", "time"};

/// Largest first. Ties go to more FLOPs per call, then to the smaller shape.
std::vector<ranked_shape> rank_shapes(const tally& counts, const peaks& gpu, ranking by);

}  // namespace gemm
