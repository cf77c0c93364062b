#pragma once

// ROCTx ranges, which are a user's own or stand for the operators of PyTorch and Triton.

#include <wavemeter/data/annotations.hpp>
#include <wavemeter/read/csv/csv_file.hpp>

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

namespace wavemeter::detail {

/// The ranges of one process.
struct process_ranges {
  std::string pid{};
  std::string guid{};
  operator_tree tree{};
  /// A dispatch has the correlation id of the innermost range that was open at its launch. By its low bits.
  std::unordered_map<std::uint32_t, std::uint32_t> node_of_correlation{};
};

std::vector<process_ranges> read_markers(const csv_file& file);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/annotations/markers.ipp>
#endif
