#pragma once

// What a profile says besides its counters: where the samples of the program counter fell, and which
// operators launched its dispatches.

#include <wavemeter/core/ids.hpp>
#include <wavemeter/core/result.hpp>
#include <wavemeter/data/selection.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace wavemeter {

/// What samples are added up by, within each kernel.
enum class sample_detail { instruction, source_line, kernel };

/// The samples of an instruction, a source line or a whole kernel.
struct sampled_code {
  kernel_id kernel{};
  /// For a source line, its hottest.
  std::string instruction{};
  /// "file:line"; empty without debug information, and such an instruction stands for a line of its own.
  std::string source_line{};
  /// The instruction's address, which only JSON has.
  std::optional<std::uint64_t> code_object{};
  std::optional<std::uint64_t> offset{};
  std::size_t samples = 0;
  /// The percent of its kernel's samples, or for a kernel of all the selected ones.
  double share = 0;
  /// The percent of a wave's lanes that were active.
  result active_lanes{};

  // Only stochastic sampling tells the rest.
  std::optional<std::size_t> issued{};
  std::optional<std::size_t> stalled{};
  /// The stalled samples by reason, such as "WAITCNT", the commonest first.
  std::vector<std::pair<std::string, std::size_t>> stall_reasons{};
  /// The percent of the CU's wave slots that were filled.
  result occupancy{};
};

/// By kernel, and within each the most sampled first. It is empty for dispatches without samples.
std::vector<sampled_code> hot_spots(const selection& dispatches,
                                    sample_detail detail = sample_detail::instruction);

/// The ROCTx ranges, or the PyTorch or Triton operators, that have one path.
struct operator_total {
  /// The names from the root, with slashes between. A slash within a name is `%2F`.
  std::string path{};
  /// The end of the path, after that of the entry above it.
  std::string name{};
  /// 0 for a root.
  std::size_t depth = 0;
  /// "torch" or "triton"; empty for a user's range.
  std::string backend{};
  /// In the whole profile.
  std::size_t calls = 0;
  /// Of the selected dispatches that it or an operator within it launched. Times are in nanoseconds.
  std::size_t dispatches = 0;
  result total{};
  result mean{};
  result shortest{};
  result longest{};
};

/// Those that launched any of the dispatches: each after its parent, and siblings by their time. Dispatches
/// outside all ranges come last, under an empty path. It is empty for a profile without operators.
std::vector<operator_total> list_operators(const selection& dispatches);

}  // namespace wavemeter

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/annotations/hot_spots.ipp>
#include <wavemeter/catalog/annotations/operators.ipp>
#endif
